// The members of a cluster, as its leader sees them.

import { card, element, table } from './dom.js';
import { count } from './format.js';

const COLUMNS = [
  { title: 'Member', className: 'text', cell: (member) => member.name },
  { title: 'Address', cell: (member) => member.address },
  { title: 'Role', cell: (member) => (member.working ? member.role : element('span', { className: 'badge' }, member.role)) },
  { title: 'Entries behind', className: 'number', cell: (member) => count(member.lag) },
];

/** Returns nothing for a single queue manager. */
export function membersCard(members) {
  return members.length === 0 ? [] : card(table(COLUMNS, members, ''));
}
