// Paper cannot be unfolded, so every folded section is open while it is printed.
{
  const unfolded = new Set();
  addEventListener("beforeprint", () => {
    for (const section of document.querySelectorAll("details:not([open])")) unfolded.add(section);
    for (const section of unfolded) section.open = true;
  });
  addEventListener("afterprint", () => {
    for (const section of unfolded) section.open = false;
    unfolded.clear();
  });
}
