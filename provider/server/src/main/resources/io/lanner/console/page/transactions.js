// The XA branches that are prepared, or were decided by hand.

import { get, post } from './api.js';
import { bar, button, card, element, faint, show, table } from './dom.js';
import { count, time } from './format.js';

const ADVICE = 'A transaction manager resolves its own branches when it recovers. Decide one here only if its log is lost.';

export function transactionsView() {
  const list = card();
  const columns = [
    { title: 'Xid', className: 'text body', cell: (branch) => branch.xid },
    { title: 'State', cell: (branch) => branch.state },
    { title: 'Since', className: 'tight', cell: (branch) => time(branch.since) },
    { title: 'Sent', className: 'number', cell: (branch) => count(branch.sent) },
    { title: 'Received', className: 'number', cell: (branch) => count(branch.received) },
    { title: '', className: 'actions', cell: decisions },
  ];

  function decisions(branch) {
    const decide = (call, label) =>
      button(`${label}…`, () => confirm(`${label} this branch? ${ADVICE}`) && post(call, { xid: branch.xid }).then(refresh), 'danger');
    return branch.state === 'prepared' ? [decide('commit', 'Commit'), decide('rollback', 'Roll back')] : decide('forget', 'Forget');
  }

  async function refresh() {
    show(list, table(columns, await get('transactions'), 'No transaction is in doubt.'));
  }

  return { nodes: [bar(element('h1', {}, 'Transactions in doubt')), list, faint(ADVICE)], refresh };
}
