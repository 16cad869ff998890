// Builds the page. Strings only ever become text nodes, so nothing that a user wrote can become markup.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export function card(...children) {
  return element('section', { className: 'card' }, ...children);
}

export function bar(...children) {
  return element('div', { className: 'bar' }, ...children);
}

export function faint(text) {
  return element('span', { className: 'faint' }, text);
}

export function notify(text, isError = false) {
  const notice = document.getElementById('notice');
  notice.textContent = text;
  notice.className = isError ? 'error' : '';
}

// The button stays disabled while its action runs, and a failure is shown.
export function button(label, action, className = '') {
  const node = element('button', { type: 'button', className }, label);
  node.onclick = async () => {
    node.disabled = true;
    await attempt(action);
    node.disabled = false;
  };
  return node;
}

export async function attempt(action) {
  notify('');
  try {
    await action();
  } catch (error) {
    notify(error.message, true);
  }
}

// A column has a title, a function from a row to its cell, and perhaps a class and a function that sorts by it.
export function table(columns, rows, whenEmpty) {
  if (rows.length === 0) {
    return faint(whenEmpty);
  }
  const cell = (column, row) => element('td', { className: column.className ?? '' }, column.cell(row));
  return element(
    'table',
    {},
    element('thead', {}, element('tr', {}, columns.map(heading))),
    element('tbody', {}, rows.map((row) => element('tr', {}, columns.map((column) => cell(column, row))))),
  );
}

// Leaves the page alone if nothing has changed, so that a refresh does not take a selection or a click away.
export function show(container, ...nodes) {
  const fresh = element('div', {}, ...nodes).childNodes;
  const old = container.childNodes;
  if (fresh.length !== old.length || [...fresh].some((node, i) => !node.isEqualNode(old[i]))) {
    container.replaceChildren(...fresh);
  }
}

function heading(column) {
  const properties = { className: column.className ?? '', ariaSort: column.isSorted ? 'other' : null };
  return element('th', properties, column.sort ? button(column.title, column.sort) : column.title);
}
