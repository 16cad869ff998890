// Calls the console's server. The session's token stays with this tab, and goes only into these requests.

const TOKEN = 'token';

export function isLoggedIn() {
  return sessionStorage.getItem(TOKEN) !== null;
}

export async function logIn(user, password) {
  const answer = await post('login', { user, password });
  sessionStorage.setItem(TOKEN, answer.token);
}

export async function logOut() {
  await post('logout', {}).finally(endSession);
}

export function get(name, parameters = {}) {
  return call(`api/${name}?${new URLSearchParams(parameters)}`, {});
}

export function post(name, parameters) {
  return call(`api/${name}`, { method: 'POST', body: new URLSearchParams(parameters) });
}

async function call(address, options) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(TOKEN) ?? ''}` };
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Error('The console does not answer.');
  });
  const answer = await response.json();
  if (response.status === 401 && isLoggedIn()) {
    endSession();
  }
  if (!response.ok) {
    throw new Error(answer.error);
  }
  return answer;
}

function endSession() {
  sessionStorage.removeItem(TOKEN);
  dispatchEvent(new Event('hashchange'));
}
