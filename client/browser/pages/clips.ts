import { messageOf } from '../../../shared/errors.js';
import { clamp } from '../../../shared/math/statistics.js';
import { durationOf, retime, trim } from '../../../shared/motion/clip.js';
import { motionToJson, readClip } from '../../../shared/motion/clip-json.js';
import { type BodyClip, mirror, poseAt } from '../../../shared/motion/pose.js';
import { FigureView } from '../clips/figure-view.js';

interface Recording {
  recording: { name: string; seconds: number; frames: number } | null;
}

interface Listing extends Recording {
  clips: { name: string; seconds: number }[];
  problems: string[];
}

const RECORDING_POLL_MS = 200;

const element = <T extends HTMLElement = HTMLInputElement>(id: string): T => document.getElementById(id) as T;
const view = new FigureView(element<HTMLCanvasElement>('figure'));
const list = element<HTMLSelectElement>('clips');
const player = { clip: null as BodyClip | null, time: 0, from: 0, to: 0, isPlaying: false };
let isRecording = false;

const speed = (): number => clamp(element('speed').valueAsNumber || 1, 0.1, 10);

async function ask<T>(route: string, body?: object): Promise<T> {
  const response = await fetch(`/api/clips${route}`, body && { method: 'POST', body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Runs what the user asked for, and shows why if it fails. */
async function attempt(action: () => unknown): Promise<void> {
  element('message').textContent = '';
  try {
    await action();
  } catch (error) {
    element('message').textContent = messageOf(error);
  }
  showPlayer();
}

function on(id: string, type: string, action: () => unknown): void {
  element(id).addEventListener(type, (event) => {
    if (type === 'submit') event.preventDefault();
    void attempt(action);
  });
}

function showPlayer(): void {
  const { clip, time, from, to, isPlaying } = player;
  element('player').disabled = element('delete').disabled = !clip;
  element('play').textContent = isPlaying ? 'Pause' : 'Play';
  if (!clip) return;
  Object.assign(element('scrub'), { max: durationOf(clip), value: time });
  element('time').textContent = `${time.toFixed(2)} / ${durationOf(clip).toFixed(2)} s`;
  element('kept').textContent = `Keeps ${from.toFixed(2)} to ${to.toFixed(2)} s`;
  view.show(poseAt(clip, time, { mirror: element('mirror').checked }));
}

function showRecording({ recording }: Recording): void {
  isRecording = recording !== null;
  element('recording').hidden = !isRecording;
  element('record').textContent = isRecording ? 'Finish' : 'Record';
  element('new-name').disabled = isRecording;
  if (!recording) return;
  element('new-name').value = recording.name;
  element('recorded').textContent =
    `${recording.seconds.toFixed(1)} s${recording.frames > 0 ? '' : ', but nobody is tracked'}`;
}

async function showListing(listing: Listing, chosen = list.value): Promise<void> {
  const { clips, problems } = listing;
  list.replaceChildren(...clips.map(({ name, seconds }) => new Option(`${name} (${seconds.toFixed(1)} s)`, name)));
  list.selectedIndex = Math.max(
    0,
    clips.findIndex(({ name }) => name === chosen),
  );
  element('message').textContent =
    problems.join('\n') || (clips.length > 0 ? '' : 'There are no clips yet. Record one.');
  showRecording(listing);
  await open();
}

async function open(): Promise<void> {
  const name = list.value;
  const clip = name ? readClip(await ask('/read', { name })) : null;
  if (name !== list.value) return;
  Object.assign(player, { clip, time: 0, from: 0, to: clip ? durationOf(clip) : 0, isPlaying: false });
  element('speed').value = '1';
  element('mirror').checked = false;
  if (clip) view.setSkeleton(clip.header);
}

on('clips', 'change', open);
on('recorder', 'submit', async () => {
  const name = element('new-name').value.trim();
  if (!isRecording) return showRecording(await ask('/record', { name }));
  showRecording({ recording: null });
  await showListing(await ask('/stop', {}), name);
  element('new-name').value = '';
});
on(
  'delete',
  'click',
  async () => confirm(`Delete "${list.value}" for good?`) && showListing(await ask('/delete', { name: list.value })),
);
on('play', 'click', () => {
  player.isPlaying = !player.isPlaying;
  if (player.isPlaying && (player.time >= player.to || player.time < player.from)) player.time = player.from;
});
on('stop', 'click', () => Object.assign(player, { isPlaying: false, time: player.from }));
on('scrub', 'input', () => Object.assign(player, { isPlaying: false, time: element('scrub').valueAsNumber }));
element('mirror').addEventListener('change', showPlayer);
on('mark-start', 'click', () => {
  player.from = player.time;
  if (player.clip && player.to <= player.from) player.to = durationOf(player.clip);
});
on('mark-end', 'click', () => {
  player.to = player.time;
  if (player.from >= player.to) player.from = 0;
});
on('saver', 'submit', async () => {
  const { from, to } = player;
  const saveAs = element('save-name').value.trim();
  await showListing(
    await ask('/edit', { name: list.value, saveAs, from, to, speed: speed(), mirror: element('mirror').checked }),
    saveAs,
  );
  element('save-name').value = '';
});
on('download', 'click', () => {
  const edited = retime(trim(player.clip as BodyClip, player.from, player.to), speed());
  const json = JSON.stringify(motionToJson(element('mirror').checked ? mirror(edited) : edited));
  const href = URL.createObjectURL(new Blob([json], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: `${list.value}.json` }).click();
  URL.revokeObjectURL(href);
});

setInterval(async () => {
  const answer = isRecording && (await ask<Recording>('/recording').catch(() => null));
  if (answer && isRecording) showRecording(answer);
}, RECORDING_POLL_MS);

await attempt(async () => showListing(await ask('')));
for (let last = 0; ; ) {
  const now = await new Promise<number>(requestAnimationFrame);
  if (player.isPlaying) {
    const { from, to } = player;
    const time = player.time + (speed() * (now - last)) / 1000;
    player.isPlaying = time < to || (element('loop').checked && to > from);
    player.time = player.isPlaying ? from + ((time - from) % (to - from)) : to;
    showPlayer();
  }
  last = now;
}
