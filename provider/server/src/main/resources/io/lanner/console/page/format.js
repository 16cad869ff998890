// How figures and queues read.

import { element } from './dom.js';

export function count(value) {
  return Math.round(value).toLocaleString('en');
}

export function size(bytes) {
  const units = ['bytes', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

export function age(seconds) {
  if (seconds === null) {
    return '–';
  }
  const units = [[86400, 'd'], [3600, 'h'], [60, 'min']];
  const [length, name] = units.find(([unit]) => seconds >= 2 * unit) ?? [1, 's'];
  return `${Math.floor(seconds / length)} ${name}`;
}

export function time(instant) {
  return new Date(instant).toLocaleString('sv');
}

export function queueLink(name, selector = '', label = name) {
  return element('a', { href: `#/queue?${new URLSearchParams({ name, selector })}` }, label);
}

export function stateBadge(queue) {
  return queue.state === 'ok' ? '' : element('span', { className: 'badge', title: queue.problem }, queue.state);
}

export function quotaUse(queue) {
  if (queue.quota === 'unlimited') {
    return size(queue.bytes);
  }
  const share = queue.bytes / Math.max(1, queue.quota * 1024);
  const meter = element('meter', { value: share, low: 0.7, high: 0.9, optimum: 0 });
  return element('span', {}, meter, `${Math.round(100 * share)}% of ${size(queue.quota * 1024)}`);
}

export function figures(labelled) {
  return Object.entries(labelled).map(([label, value]) =>
    element('div', {}, element('strong', {}, value), element('span', {}, label)));
}
