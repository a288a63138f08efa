// The whole page is one function of the address and the answers. Whoever changes either has it run again.

let draw = () => {};
let isDue = false;

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** @param {() => void} page */
export function keepDrawing(page) {
  draw = page;
  redraw();
}
