// The real commands in a scratch folder: a service with its users, and a model on loopback that gives prepared replies.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { claim, claimPages, pdf } from './documents.js';

const XTASK = resolve(process.env.REVIEW_XTASK ?? 'target/debug/test-review-xtask');
const ROLES = { ada: 'reviewer', bo: 'reviewer', cy: 'approver', erp: 'client' };

export class Office {
  secrets = {};
  /** The model's reply to the document that prints a mark. */
  #replies = new Map();
  #model = createServer(async (request, response) => {
    const prompt = await text(request);
    const [, content = '{}'] = [...this.#replies].findLast(([mark]) => prompt.includes(mark)) ?? [];
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [{ finish_reason: 'stop', message: { role: 'assistant', content } }] }));
  });
  #service;

  /** `prepare` may put a store into the folder before the service starts. */
  static async open(prepare) {
    const office = new Office();
    office.folder = await mkdtemp(join(tmpdir(), 'review-'));
    await once(office.#model.listen(0, '127.0.0.1'), 'listening');
    office.modelOptions = [
      '--model',
      'chat:test',
      '--files',
      '--base-url',
      `http://127.0.0.1:${office.#model.address().port}/v1`,
    ];
    for (const [name, role] of Object.entries(ROLES)) {
      office.secrets[name] = (await office.xtask('user', 'add', name, '--role', role, '--users', 'users.json')).trim();
    }
    await prepare?.(office);
    await office.start();
    return office;
  }

  /** Starts the service, on the address that it had if it has run before. */
  async start() {
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const options = [
      '--listen',
      listen,
      '--users',
      'users.json',
      '--types',
      'claim,basket,bill,supplier_invoice',
      ...this.modelOptions,
    ];
    this.#service = spawn(XTASK, ['serve', ...options], { cwd: this.folder, stdio: ['ignore', 'pipe', 'pipe'] });
    const log = text(this.#service.stderr);
    const [greeting] = await Promise.race([once(this.#service.stdout, 'data'), once(this.#service, 'exit')]);
    if (this.#service.exitCode !== null) throw new Error(await log);
    [this.url] = String(greeting).match(/http:\S+/);
  }

  async stop() {
    if (this.#service.kill('SIGKILL')) await once(this.#service, 'exit');
  }

  async close() {
    await this.stop();
    this.#model.close();
    await rm(this.folder, { recursive: true });
  }

  /** Runs a command, and gives what it prints. The status 1 only says that a record has findings. */
  async xtask(...parameters) {
    const ended = await promisify(execFile)(XTASK, parameters, { cwd: this.folder }).catch((error) => error);
    if (ended instanceof Error && ended.code !== 1) throw ended;
    return ended.stdout;
  }

  async write(name, content) {
    await writeFile(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** A mark to print on a document, by which the model knows its reply. */
  prepare(reply, mark = `mark${this.#replies.size}x`) {
    this.#replies.set(mark, reply);
    return mark;
  }

  /** Calls the API, and gives the text of its answer. */
  async call(user, method, path, body) {
    const headers = { authorization: `Bearer ${this.secrets[user]}`, 'if-match': '*' };
    const response = await fetch(this.url + path, { method, headers, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${answer}`);
    return answer;
  }

  /** Uploads a file, and waits until it has been read. */
  async upload(name, file, document = 'claim') {
    const { id } = JSON.parse(
      await this.call('erp', 'POST', `/v1/types/${document}/records?name=${encodeURIComponent(name)}`, file),
    );
    const record = { document, id, name, path: `/v1/types/${document}/records/${id}` };
    while ((await this.stored(record)).status === 'queued') await sleep(25);
    return record;
  }

  /** The usual claim, as the model reads it with `reply`. */
  claim(reply = claim(), lastLine = undefined) {
    const mark = this.prepare(reply);
    return this.upload(`${mark}.pdf`, pdf(claimPages(mark, lastLine)));
  }

  /** A record as the API gives it, and its `json` with every digit. */
  async stored({ path }) {
    const json = await this.call('erp', 'GET', path);
    return { ...JSON.parse(json), json };
  }

  async trail({ path }) {
    const { trail } = JSON.parse(await this.call('erp', 'GET', `${path}/trail`));
    return trail.map(({ action, actor }) => `${action} ${actor}`).slice(2);
  }
}
