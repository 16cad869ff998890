// All queues, a page at a time, with those that are stuck first.

import { get } from './api.js';
import { attempt, bar, button, card, element, faint, show, table } from './dom.js';
import { age, count, figures, queueLink, quotaUse, stateBadge } from './format.js';
import { membersCard } from './members.js';
import { Rates } from './rates.js';

export function queuesView() {
  const choice = { filter: '', sort: 'state', offset: 0 };
  const total = new Rates();
  let rates = new Map();

  const title = element('h1');
  const warnings = element('div');
  const members = element('div');
  const totals = element('section', { className: 'card figures' });
  const chart = card();
  const list = card();
  const pages = bar();
  const filter = element('input', { type: 'search', placeholder: 'Filter by name', ariaLabel: 'Filter by name' });
  filter.oninput = () => attempt(() => choose({ filter: filter.value, offset: 0 }));

  function choose(change) {
    Object.assign(choice, change);
    return refresh();
  }

  async function refresh() {
    const asked = JSON.stringify(choice);
    const overview = await get('overview', choice);
    if (asked !== JSON.stringify(choice)) {
      return;
    }
    total.add(overview.totals);
    rates = new Map(overview.queues.map((queue) => [queue.name, rates.get(queue.name) ?? new Rates()]));
    overview.queues.forEach((queue) => rates.get(queue.name).add(queue));

    show(title, `Queues on ${overview.name}`);
    show(warnings, overview.warnings.map((text) => element('p', { className: 'problem' }, text)));
    show(members, membersCard(overview.members));
    show(totals, figures({
      'Messages': count(overview.totals.messages),
      'Queues': count(overview.totals.queues),
      'Stuck queues': count(overview.totals.stuck),
      'Dead letters': count(overview.totals.deadLetters),
    }));
    show(chart, total.chart());
    show(list, table(columns(), overview.queues, 'No queue has such a name.'));
    show(pages, overview.count > overview.perPage || choice.offset > 0 ? pager(overview) : []);
  }

  function columns() {
    const by = (sort) => ({ sort: () => choose({ sort, offset: 0 }), isSorted: choice.sort === sort });
    return [
      { title: 'Name', className: 'text', cell: (queue) => queueLink(queue.name), ...by('name') },
      { title: 'State', cell: stateBadge, ...by('state') },
      { title: 'Messages', className: 'number', cell: (queue) => count(queue.messages), ...by('messages') },
      { title: 'Size and quota', className: 'number', cell: quotaUse, ...by('quota') },
      { title: 'Oldest', className: 'number', cell: (queue) => age(queue.oldestAgeSeconds), ...by('oldest') },
      { title: 'Consumers', className: 'number', cell: (queue) => count(queue.consumers) },
      { title: 'In/s', className: 'number', cell: (queue) => rates.get(queue.name).latest('in') },
      { title: 'Out/s', className: 'number', cell: (queue) => rates.get(queue.name).latest('out') },
      { title: 'Rates', cell: (queue) => rates.get(queue.name).spark() },
    ];
  }

  function pager({ count: all, perPage, queues }) {
    const turn = (pagesOn) => () => choose({ offset: choice.offset + pagesOn * perPage });
    return [
      faint(`${count(choice.offset + 1)} to ${count(choice.offset + queues.length)} of ${count(all)}`),
      choice.offset > 0 && button('Previous', turn(-1)),
      choice.offset + perPage < all && button('Next', turn(1)),
    ];
  }

  const summary = element('div', { className: 'summary' }, totals, chart);
  return { nodes: [bar(title, filter), warnings, members, summary, list, pages], refresh };
}
