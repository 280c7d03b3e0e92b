"""Mail, built in memory."""

from email.message import EmailMessage


def letter(text, *, subject="Shed", sender="Gardener <gardener@example.org>", files=(), **options):
    message = EmailMessage()
    message["From"] = sender
    message["To"] = "committee@example.org"
    message["Date"] = "Sat, 05 Apr 2031 14:02:00 +0200"
    message["Subject"] = subject
    message.set_content(text, **options)
    for name, data in dict(files).items():
        data = data if isinstance(data, bytes) else data.encode()
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def mailbox(*letters):
    return b"".join(b"From - Sat Apr  5 14:02:00 2031\n" + each + b"\n" for each in letters)
