// By a double click's second half, another button may be under the pointer, or a main button may
// already stand for the next thing. That half is dropped.

export function dropStrayClicks() {
  let clicked;
  function check(event) {
    const button = event.target.closest("button");
    if (event.detail < 2) clicked = button;
    else if (button && (button !== clicked || button.matches(".primary"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  document.addEventListener("click", check, { capture: true });
}
