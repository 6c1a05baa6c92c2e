import { frames, hollows } from './search.js';

const SIZE = 640;
const [swarm, front] = ['swarm', 'front'].map((id) => document.getElementById(id).getContext('2d'));

function landscape() {
  const cells = 160;
  const context = new OffscreenCanvas(cells, cells).getContext('2d');
  const image = context.createImageData(cells, cells);
  for (let i = 0; i < cells * cells; i++) {
    const height = hollows([
      ((i % cells) / cells) * 10 - 5,
      5 - (Math.floor(i / cells) / cells) * 10,
    ]);
    image.data.set([20, 120, 200, 230 * Math.exp(-height / 22)], 4 * i);
  }
  context.putImageData(image, 0, 0);
  return context.canvas;
}

function dots(context, points, [left, right, bottom, top]) {
  context.fillStyle = '#e8790c';
  context.beginPath();
  for (const [x, y] of points) {
    const [across, down] = [
      (SIZE * (x - left)) / (right - left),
      (SIZE * (top - y)) / (top - bottom),
    ];
    context.moveTo(across, down);
    context.arc(across, down, 5, 0, 2 * Math.PI);
  }
  context.fill();
}

const ground = landscape();

function draw(frame) {
  for (const context of [swarm, front]) context.clearRect(0, 0, SIZE, SIZE);
  swarm.drawImage(ground, 0, 0, SIZE, SIZE);
  dots(swarm, frame.swarm, [-5, 5, -5, 5]);
  dots(front, frame.front, [-0.05, 1.05, -1, 3.5]);
  document.querySelector('output').value =
    `${frame.evaluations} evaluations; the swarm's best is ${frame.best.toExponential(2)}`;
}

if (location.search === '?worker') {
  const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) =>
    requestAnimationFrame(() => {
      worker.postMessage('next');
      draw(data);
    });
  worker.postMessage('next');
} else {
  const search = frames();
  requestAnimationFrame(function step() {
    draw(search.next().value);
    requestAnimationFrame(step);
  });
}
