// A queue's waiting messages, a page at a time, and one of them in full.

import { get, post } from './api.js';
import { attempt, bar, button, card, element, faint, notify, table } from './dom.js';
import { size, time } from './format.js';

export function browser(queue, firstSelector) {
  const selector = element('input', {
    className: 'grow',
    value: firstSelector,
    placeholder: "Selector, such as region = 'north'",
    ariaLabel: 'Selector',
  });
  const search = element('form', { className: 'bar' }, selector, element('button', {}, 'Search'));
  const detail = card();
  const list = card();
  const more = bar();
  let latest = null;

  // Each step looks at a limited number of messages, so a rare match takes several.
  async function load(after) {
    const asked = { queue, selector: selector.value, after };
    latest = asked;
    let page = await get('messages', asked);
    while (page.messages.length + page.unreadable.length === 0 && page.resumeAfter !== '0' && latest === asked && list.isConnected) {
      list.replaceChildren(faint('Searching…'));
      page = await get('messages', { ...asked, after: page.resumeAfter });
    }
    if (latest === asked) {
      list.replaceChildren(table(columns(), page.messages, 'No such message is waiting.'), ...page.unreadable.map((problem) => faint(problem)));
      more.replaceChildren(...(page.resumeAfter === '0' ? [] : [button('Next messages', () => load(page.resumeAfter))]));
    }
  }

  function columns() {
    return [
      { title: 'Sent', className: 'tight', cell: (message) => time(message.sent) },
      { title: 'Priority', className: 'number', cell: (message) => message.jmsPriority },
      { title: 'Failures', className: 'number', cell: (message) => message.deadLetter?.attempts ?? message.abortCount },
      { title: 'Size', className: 'number', cell: (message) => size(message.bodyBytes) },
      { title: 'Body', className: 'text body', cell: (message) => message.body },
      { title: '', className: 'actions', cell: (message) => button('Open', () => open(message.lookupId)) },
    ];
  }

  async function open(id) {
    const message = await get('message', { queue, id });
    detail.replaceChildren(
      element('h2', {}, 'Message'),
      facts(message),
      element('pre', {}, message.body),
      bar(
        (message.deadLetter || queue.endsWith(';JOURNAL')) && button('Replay', () => handle('replay', { id }, 'Replayed'), 'main'),
        button('Move…', () => move(id)),
        button('Delete…', () => confirm('Destroy this message?') && handle('delete', { id }, 'Deleted'), 'danger'),
        button('Close', () => detail.replaceChildren(), 'quiet'),
      ),
    );
    detail.scrollIntoView({ block: 'nearest' });
  }

  function move(id) {
    const target = prompt('Move it to which queue?');
    return target && handle('move', { id, target }, 'Moved');
  }

  async function handle(call, parameters, done) {
    const { handled, reasons } = await post(call, { queue, ...parameters });
    detail.replaceChildren();
    await load(latest.after);
    notify(handled === 1 ? `${done} the message.` : (reasons[0] ?? 'The message had left the queue already.'));
  }

  search.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => load('0'));
  };
  attempt(() => load('0'));
  return [detail, search, list, more];
}

function facts(message) {
  const headers = {
    'Id': message.id,
    'Lookup id': message.lookupId,
    'Sent': `${time(message.sent)} to ${message.destination}, ${message.delivery}`,
    'Dead letter': message.deadLetter && `From ${message.deadLetter.queue}. ${message.deadLetter.reason}`,
    'Expires': message.expires && time(message.expires),
    'Label': message.label,
    'Type': message.jmsType,
    'Correlation id': message.correlationId,
    'Reply to': message.responseQueue,
    'Body': `${message.bodyType}, ${size(message.bodyBytes)}`,
  };
  const shown = [...Object.entries(headers).filter(([, value]) => value), ...Object.entries(message.properties)];
  return element('dl', {}, shown.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, String(value))]));
}
