// Shows the view that the address names, and keeps it fresh. A view has its nodes, and perhaps a function that refreshes them.

import { isLoggedIn, logIn, logOut } from './api.js';
import { deadLettersView } from './dead-letters.js';
import { attempt, element, notify } from './dom.js';
import { outgoingView } from './outgoing.js';
import { queueView } from './queue.js';
import { queuesView } from './queues.js';
import { transactionsView } from './transactions.js';

const REFRESH_MS = 2000;
const VIEWS = new Map([
  ['#/queues', queuesView],
  ['#/queue', queueView],
  ['#/dead-letters', deadLettersView],
  ['#/outgoing', outgoingView],
  ['#/transactions', transactionsView],
]);

let current = null;

function route() {
  const [path, query] = location.hash.split('?');
  const known = VIEWS.has(path) ? path : '#/queues';
  notify('');
  document.body.classList.toggle('logged-out', !isLoggedIn());
  document.querySelectorAll('nav a').forEach((link) => (link.ariaCurrent = link.hash === known ? 'page' : null));
  current = isLoggedIn() ? VIEWS.get(known)(new URLSearchParams(query)) : loginView();
  document.querySelector('main').replaceChildren(...current.nodes);
  keepFresh(current);
}

async function keepFresh(view) {
  let failed = false;
  while (view === current && view.refresh) {
    try {
      if (!document.hidden) {
        await view.refresh();
      }
      if (failed) {
        notify('');
      }
      failed = false;
    } catch (error) {
      failed = true;
      if (view === current) {
        notify(error.message, true);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

function loginView() {
  const user = element('input', { name: 'user', autocomplete: 'username', required: true, autofocus: true });
  const password = element('input', { name: 'password', type: 'password', autocomplete: 'current-password' });
  const form = element(
    'form',
    { className: 'card login' },
    element('h1', {}, 'Log in'),
    element('label', {}, 'User', user),
    element('label', {}, 'Password', password),
    element('button', { className: 'main' }, 'Log in'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => logIn(user.value, password.value).then(route));
  };
  return { nodes: [form] };
}

document.getElementById('log-out').onclick = () => attempt(logOut);
addEventListener('hashchange', route);
route();
