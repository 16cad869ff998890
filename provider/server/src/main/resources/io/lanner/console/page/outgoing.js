// The queues of messages for other machines.

import { get, post } from './api.js';
import { bar, button, card, element, show, table } from './dom.js';
import { count, queueLink, stateBadge } from './format.js';

export function outgoingView() {
  const list = card();
  const columns = [
    { title: 'Destination', className: 'text', cell: (queue) => queueLink(queue.name) },
    { title: 'Next hop', cell: (queue) => queue.peer },
    { title: 'State', cell: (queue) => (queue.state === 'connected' ? queue.state : stateBadge(queue)) },
    { title: 'Messages', className: 'number', cell: (queue) => count(queue.messages) },
    { title: 'In transit', className: 'number', cell: (queue) => count(queue.inTransit) },
    { title: 'Problem', className: 'text', cell: (queue) => queue.problem },
    { title: '', className: 'actions', cell: pauseButton },
  ];

  function pauseButton(queue) {
    const [call, label] = queue.state === 'paused' ? ['resume', 'Resume'] : ['pause', 'Pause'];
    return button(label, () => post(call, { queue: queue.name }).then(refresh));
  }

  async function refresh() {
    show(list, table(columns, await get('outgoing'), 'No message has been sent to another machine lately.'));
  }

  return { nodes: [bar(element('h1', {}, 'Outgoing queues')), list], refresh };
}
