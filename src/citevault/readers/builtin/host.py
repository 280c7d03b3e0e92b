"""The `host` reader: this machine's disks, memory, load and uptime."""

import time
from pathlib import PurePath

from citevault.readers.builtin.define import operation, when
from citevault.readers.operation import Observed, Operation, Request
from citevault.settings.parameters import Parameter

_HOST = "host machine server box system"
# What any of these reads tells, with no filter.
_TOLD = (
    "host, machine, server, box, system, computer, laptop, pc, today, fine, alright, healthy,"
    " health, percent, percentage, level, amount, size, utilisation, utilization, under, heavy"
)
_ROOM = (
    "free, left, available, remaining, remain, spare, used, used up, taken, taken up, consumed,"
    " unused, enough, capacity, room, headroom, gb, gigabyte, gig, running out, run out,"
    " running low, short, tight"
)


def operations() -> list[Operation]:
    return [
        operation(
            name="disks",
            description="How much space is used and free on each disk, and whether it is full.",
            examples=(
                "How much disk space is left?",
                "Is the drive nearly full?",
                "Are we running out of storage?",
                "How big is the root partition?",
            ),
            words=f"{_HOST} storage drive partition volume filesystem mount root ssd capacity room"
            " full left df gb gigabytes",
            phrases={
                f"{_TOLD}, {_ROOM}, hard drive, hard disk, storage, mounted, to full,"
                " filling up, fill up": {},
                "root": {"path": "/"},
                # These ask for some of the disks, where "are we running low" asks about all.
                "which disk running, which drive running, which disk filling": None,
            },
            parameters={"path": Parameter("path", "A folder on the disk.", maximum=1000)},
            subject="disk",
            read=_disks,
        ),
        operation(
            name="memory",
            description="How much memory and swap is used and available.",
            examples=(
                "How much RAM is free?",
                "Is the server short of memory?",
                "Is the machine swapping?",
                "What is the memory usage right now?",
            ),
            words=f"{_HOST} ram mem swapping pressure free left",
            phrases={
                f"{_TOLD}, {_ROOM}, ram, swapping, pressure, low, high, full, consumption": {}
            },
            read=_memory,
        ),
        operation(
            name="load",
            description="The load average of the processors.",
            examples=(
                "How busy is the CPU?",
                "What is the load on the server?",
                "Is the machine overloaded?",
                "How hard are the processors working?",
            ),
            words=f"{_HOST} cpu cores busy overloaded strain stressed slow hard utilisation",
            phrases={
                f"{_TOLD}, cpu, core, busy, idle, overloaded, maxed out, swamped, loaded, heavily,"
                " stressed, strain, struggling, slow, high, low, hard, working": {}
            },
            read=_load,
        ),
        operation(
            name="uptime",
            description="When it last booted, and how long it has been up.",
            examples=(
                "How long has the server been up?",
                "When was the machine last rebooted?",
                "What is the uptime?",
                "Has the box been restarted recently?",
            ),
            words=f"{_HOST} reboot rebooted restarted boot running since",
            phrases={
                f"{_TOLD}, up, running, online, last, since, ago, boot, booted, reboot,"
                " rebooted, restart, restarted, day, hour, recently": {}
            },
            read=_uptime,
        ),
    ]


def _size(count: int) -> str:
    return f"{count / 2**30:,.1f} GiB"


def _disks(request: Request) -> Observed:
    import psutil

    # In a container the root is on no device, and would not be listed.
    devices = {"/": "/"} | {p.mountpoint: p.device for p in psutil.disk_partitions()}
    devices = {mount: device for mount, device in devices.items() if "/loop" not in device}
    # A device that is mounted twice is listed once, under the mount point that sorts first.
    mounts = {device: mount for mount, device in sorted(devices.items(), reverse=True)}
    wanted = list(mounts.values())
    if path := request.arguments.get("path"):
        # By its name alone, so that the read does not tell which folders exist.
        above = [mount for mount in devices if PurePath(path).is_relative_to(mount)]
        if not above:
            return Observed(missing=["The path must be absolute, such as /home."])
        wanted = [max(above, key=len)]
    rows = []
    missing = []
    for mount in wanted:
        try:
            use = psutil.disk_usage(mount)
        except OSError as error:
            missing.append(f"{mount} cannot be read: {error.strerror}.")
            continue
        sizes = {"total": _size(use.total), "used": _size(use.used), "free": _size(use.free)}
        rows.append({"disk": mount, **sizes, "full": f"{use.percent:.0f}%"})
    return Observed(sorted(rows, key=lambda row: row["disk"]), missing=missing)


def _memory(request: Request) -> Observed:
    import psutil

    ram = psutil.virtual_memory()
    swap = psutil.swap_memory()
    sizes = {"total": ram.total, "used": ram.total - ram.available, "available": ram.available}
    row = {f"memory {name}": _size(count) for name, count in sizes.items()}
    return Observed([row, {"swap total": _size(swap.total), "swap used": _size(swap.used)}])


def _load(request: Request) -> Observed:
    import psutil

    spans = zip(("1 minute", "5 minutes", "15 minutes"), psutil.getloadavg(), strict=True)
    row = {f"load over {span}": f"{load:.2f}" for span, load in spans}
    return Observed([{**row, "processors": psutil.cpu_count()}])


def _uptime(request: Request) -> Observed:
    import psutil

    hours, minutes = divmod(int(time.time() - psutil.boot_time()) // 60, 60)
    uptime = f"{hours // 24} d {hours % 24} h {minutes} min"
    return Observed([{"uptime": uptime, "booted": when(psutil.boot_time())}])
