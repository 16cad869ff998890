// Dead letters, grouped by where they came from and why.

import { get, post } from './api.js';
import { attempt, bar, button, card, element, faint, notify, table } from './dom.js';
import { count, queueLink } from './format.js';

export function deadLettersView() {
  const list = card();
  const status = faint('');
  let latest = null;

  const columns = [
    { title: 'From', className: 'text', cell: (group) => queueLink(group.from) },
    { title: 'Reason', className: 'text', cell: (group) => [group.reason, element('br'), faint(group.class)] },
    { title: 'Messages', className: 'number', cell: (group) => count(group.count) },
    { title: 'Kept in', className: 'text', cell: (group) => queueLink(group.queue, group.selector) },
    { title: '', className: 'actions', cell: (group) => button('Replay', () => replay(group), 'main') },
  ];

  // The counts grow as it goes, so a million dead letters show something at once.
  async function load() {
    const groups = new Map();
    latest = groups;
    status.textContent = 'Counting…';
    for (const queue of (await get('overview')).deadLetterQueues) {
      let after = '0';
      do {
        const step = await get('reasons', { queue, after });
        if (latest !== groups || !list.isConnected) {
          return;
        }
        step.groups.forEach((group) => add(groups, { ...group, queue }));
        after = step.resumeAfter;
        draw(groups);
      } while (after !== '0');
    }
    draw(groups);
    status.textContent = '';
  }

  function draw(groups) {
    const largestFirst = [...groups.values()].sort((one, other) => other.count - one.count);
    list.replaceChildren(table(columns, largestFirst, 'There are no dead letters.'));
  }

  // It stops at the number that was counted, since messages that fail again come back behind them.
  async function replay(group) {
    if (!confirm(`Send ${count(group.count)} messages back to ${group.from}?`)) {
      return;
    }
    let replayed = 0;
    let passedOver = 0;
    let reason = '';
    let after = '0';
    try {
      do {
        const step = await post('replay', { queue: group.queue, selector: group.selector, after, most: group.count - replayed - passedOver });
        replayed += step.handled;
        passedOver += step.passedOver;
        reason ||= step.reasons[0] ?? '';
        after = step.resumeAfter;
        notify(`Replayed ${count(replayed)} of ${count(group.count)} messages. ${reason}`.trim());
      } while (after !== '0' && replayed + passedOver < group.count);
    } finally {
      await load();
    }
  }

  attempt(load);
  return { nodes: [bar(element('h1', {}, 'Dead letters'), status, button('Count again', load)), list] };
}

function add(groups, group) {
  const key = `${group.queue}\n${group.selector}`;
  groups.set(key, { ...group, count: group.count + (groups.get(key)?.count ?? 0) });
}
