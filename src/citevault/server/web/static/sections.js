// Refuse an upload that is too large before it is sent, and make a new token easy to copy.

document.addEventListener("change", ({ target }) => {
  const limit = Number(target.dataset.mostMegabytes);
  if (!limit) return;
  const megabytes = [...target.files].reduce((sum, file) => sum + file.size, 0) / 1e6;
  const refusal = `This is ${Math.ceil(megabytes)} MB, and one upload may be ${limit} MB at most.`;
  target.setCustomValidity(megabytes > limit ? refusal : "");
  target.reportValidity();
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-select-on-focus]")) target.select();
});
