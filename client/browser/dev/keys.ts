/** The keys are a controller, so no control that is not typed in may take them. */
export function leaveKeysToController(): void {
  const focused = ':focus:not(select, textarea, .field > input:not([type=range]))';
  addEventListener('pointerup', () => setTimeout(() => document.querySelector<HTMLElement>(focused)?.blur()));
  // An arrow or a letter would change a closed list's choice, and with it the room. Space still opens the list.
  addEventListener('keydown', (event) => {
    const { target, code, altKey, ctrlKey, metaKey } = event;
    const isChoosing = /^(Arrow|Key|Page|Home|End)/.test(code) && !(altKey || ctrlKey || metaKey);
    if (!(target instanceof HTMLSelectElement) || !isChoosing) return;
    event.preventDefault();
    target.blur();
  });
}
