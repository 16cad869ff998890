// Turns a queue's running totals into rates, and draws them.

import { element, faint } from './dom.js';
import { count } from './format.js';

const POINTS = 60;
const SVG = 'http://www.w3.org/2000/svg';

export class Rates {
  #last = null;
  #points = [];

  add({ arrived, messages }) {
    const now = { seconds: performance.now() / 1000, arrived, left: arrived - messages };
    const elapsed = now.seconds - (this.#last?.seconds ?? 0);
    if (this.#last && elapsed < 0.5) {
      return;
    }
    if (this.#last) {
      // Totals fall when the queue manager restarts or a queue is deleted.
      const rate = (total) => Math.max(0, (now[total] - this.#last[total]) / elapsed);
      this.#points = [...this.#points, { in: rate('arrived'), out: rate('left') }].slice(-POINTS);
    }
    this.#last = now;
  }

  latest(direction) {
    const rate = this.#points.at(-1)?.[direction];
    return rate === undefined ? '–' : rate > 0 && rate < 10 ? rate.toFixed(1) : count(rate);
  }

  spark() {
    return this.#draw('spark');
  }

  chart() {
    const legend = element(
      'div',
      { className: 'legend' },
      element('span', { className: 'in' }, `In ${this.latest('in')}/s`),
      element('span', { className: 'out' }, `Out ${this.latest('out')}/s`),
      faint(`Peak ${count(this.#peak())}/s`),
    );
    return [legend, this.#draw('chart')];
  }

  #peak() {
    return Math.max(0, ...this.#points.flatMap((point) => [point.in, point.out]));
  }

  #draw(className) {
    const width = Math.max(10, this.#points.length - 1);
    const picture = shape('svg', { class: className, viewBox: `0 -5 ${width} 110`, preserveAspectRatio: 'none' });
    const scale = 100 / Math.max(1, this.#peak());
    const start = width - (this.#points.length - 1);
    for (const direction of ['in', 'out']) {
      const points = this.#points.map((point, i) => `${start + i},${100 - point[direction] * scale}`);
      picture.append(shape('polyline', { class: direction, points: points.join(' ') }));
    }
    return picture;
  }
}

function shape(tag, attributes) {
  const node = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  return node;
}
