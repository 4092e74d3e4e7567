// Strangers may load this file alone, so it imports nothing.
const problem = document.getElementById('problem') as HTMLElement;
const field = document.getElementById('token') as HTMLInputElement;

/** Trades a token for a cookie that scripts cannot read, and that every page, asset and socket then carries. */
async function signIn(linkOrToken: string): Promise<void> {
  const token = linkOrToken.trim().replace(/^.*#/, '');
  try {
    const response = await fetch('/api/session', { method: 'POST', body: JSON.stringify({ token }) });
    const { error, role, home } = await response.json();
    if (error) problem.textContent = error;
    else if (role === 'console' && location.pathname !== '/sign-in') location.reload();
    else location.replace(home);
  } catch {
    problem.textContent = 'No connection to the master. Try again.';
  }
}

function useLink(): void {
  const { hash, pathname } = location;
  if (!hash || pathname !== '/sign-in') return;
  history.replaceState(null, '', pathname);
  void signIn(hash);
}

field.form?.addEventListener('submit', (event) => {
  event.preventDefault();
  void signIn(field.value);
});
addEventListener('hashchange', useLink);
useLink();

export {};
