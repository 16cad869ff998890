// One queue: what it is doing, and its messages.

import { get, post } from './api.js';
import { browser } from './browser.js';
import { bar, button, card, element, show } from './dom.js';
import { age, count, figures, size } from './format.js';
import { Rates } from './rates.js';

const PAUSABLE = ['queue', 'subscription', 'outgoing'];

export function queueView(parameters) {
  const name = parameters.get('name') ?? '';
  const rates = new Rates();
  const controls = element('span');
  const problem = element('div');
  const counts = element('section', { className: 'card figures' });
  const chart = card();

  async function refresh() {
    const queue = await get('queue', { queue: name });
    rates.add(queue);
    show(controls, PAUSABLE.includes(queue.role) && pauseButton(queue));
    show(problem, queue.problem && element('p', { className: 'problem' }, queue.problem));
    show(counts, figures({
      'Waiting': count(queue.waiting),
      'In delivery': count(queue.inDelivery),
      'Retrying, delayed': `${count(queue.retrying)}, ${count(queue.delayed)}`,
      'Consumers': count(queue.consumers),
      'Oldest': age(queue.oldestAgeSeconds),
      [queue.quota === 'unlimited' ? 'Size' : `Of ${size(queue.quota * 1024)} allowed`]: size(queue.bytes),
    }));
    show(chart, rates.chart());
  }

  function pauseButton(queue) {
    const [call, verb] = queue.state === 'paused' ? ['resume', 'Resume'] : ['pause', 'Pause'];
    const label = queue.role === 'subscription' ? `${verb} its whole topic` : verb;
    return button(label, () => post(call, { queue: name }).then(refresh));
  }

  const summary = element('div', { className: 'summary' }, counts, chart);
  const messages = browser(name, parameters.get('selector') ?? '');
  return { nodes: [bar(element('h1', {}, name), controls), problem, summary, ...messages], refresh };
}
