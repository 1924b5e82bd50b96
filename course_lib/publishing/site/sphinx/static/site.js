// Each position of a slider is a <template> in the page: a page read from a disk may not fetch data.
document.addEventListener("input", async ({ target: slider }) => {
  const explorer = slider.closest(".course-explorer");
  if (!explorer) return;
  const template = slider.parentElement.querySelectorAll(":scope > template")[slider.value];
  const settings = JSON.parse(template.dataset.settings);
  explorer.querySelectorAll("input").forEach((control, at) => {
    if (control !== slider) control.value = control.defaultValue;
    control.ariaValueText = control.nextElementSibling.value = settings[at];
  });
  // The old frame stays until the new one's pictures are ready, so nothing flickers.
  const frame = (explorer.latest = document.importNode(template.content, true));
  await Promise.allSettled([...frame.querySelectorAll("img")].map((image) => image.decode()));
  if (explorer.latest === frame) explorer.querySelector(".course-frame").replaceChildren(frame);
});
