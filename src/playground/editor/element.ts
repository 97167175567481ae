/** An element that holds text, which is never read as HTML. */
export function createElement(tag: string, className: string, text = ''): HTMLElement {
  const made = document.createElement(tag)
  made.className = className
  made.textContent = text
  return made
}
