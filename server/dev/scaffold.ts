import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../../shared/errors.js';
import { builtPath, PACKAGE_ROOT } from '../package-paths.js';
import { writeFilesAtomically } from '../site/atomic.js';

const FIRST_GAME = join(PACKAGE_ROOT, 'docs/first-game');
/** It holds this computer's paths, so it is not for version control. */
const TYPES_FILE = '.roomlight/tsconfig.json';

const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkGame, testGame } from 'roomlight/testing';
import bubbles from './game.js';

test('a touch pops a bubble, and scores', () => {
  const { game, advance, hit } = testGame(bubbles);
  advance(1);
  hit({ by: 'touch', position: game.all('bubble')[0].position });
  assert.equal(game.state.score, 1);
  assert.equal(game.all('bubble').length, 0);
});

test('bots find no fault in any sample room', () => {
  const problems = checkGame(bubbles, { seconds: 10 }).rooms.flatMap((room) => room.problems);
  assert.deepEqual(problems.filter(({ severity }) => severity === 'fail'), []);
});
`;

const README = `An experience for Roomlight. \`game.ts\` is its logic and \`view.ts\` its look. Models, textures and sounds go in \`assets\`.

| Command             | Does                                          |
| ------------------- | --------------------------------------------- |
| \`roomlight dev .\`   | Opens it in a room, and reloads when you save |
| \`roomlight test .\`  | Runs \`game.test.ts\`                           |
| \`roomlight check .\` | Lets bots play it in every sample room        |

Nothing needs installing here. On another computer, run \`roomlight dev .\` once to give the editor its types.
`;

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Writes a working experience into a folder that is new or empty. Returns the names of the files to edit. */
export async function scaffold(folder: string): Promise<string[]> {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new InputError(`${folder} is a file. Give a folder that is new or empty.`);
  const present = existsSync(folder) ? readdirSync(folder).filter((name) => !['.git', '.DS_Store'].includes(name)) : [];
  if (present.length > 0)
    throw new InputError(`${folder} already holds ${present[0]}. Give a folder that is new or empty.`);
  const files: Record<string, string> = {
    'game.ts': readFileSync(join(FIRST_GAME, 'game.ts'), 'utf8'),
    'view.ts': readFileSync(join(FIRST_GAME, 'view.ts'), 'utf8'),
    'game.test.ts': TEST,
    'README.md': `# ${basename(folder)}\n\n${README}`,
    'package.json': json({
      private: true,
      type: 'module',
      scripts: { dev: 'roomlight dev .', test: 'roomlight test .', check: 'roomlight check .' },
    }),
    'tsconfig.json': json({
      extends: `./${TYPES_FILE}`,
      compilerOptions: { target: 'es2023', module: 'preserve', strict: true, noEmit: true, skipLibCheck: true },
    }),
    '.gitignore': '.roomlight\nnode_modules\n',
    [TYPES_FILE]: typesConfig(),
  };
  try {
    await mkdir(join(folder, 'assets'), { recursive: true });
    await writeFilesAtomically(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [join(folder, name), text])),
    );
  } catch (error) {
    throw new InputError(`Cannot write to ${folder}: ${messageOf(error)}`);
  }
  return Object.keys(files).filter((name) => !name.startsWith('.'));
}

/** Points a scaffolded experience's editor at this copy of Roomlight. Any other folder is left alone. */
export async function refreshTypes(folder: string): Promise<void> {
  const textOf = (name: string): string =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '';
  if (textOf('tsconfig.json').includes(TYPES_FILE) && textOf(TYPES_FILE) !== typesConfig())
    await writeFilesAtomically({ [join(folder, TYPES_FILE)]: typesConfig() });
}

function typesConfig(): string {
  const typesOf = (name: string): string =>
    (createRequire(import.meta.url).resolve.paths('three') ?? [])
      .map((modules) => join(modules, '@types', name))
      .find((path) => existsSync(path)) ?? '';
  const three = typesOf('three');
  return json({
    compilerOptions: {
      paths: {
        'roomlight/*': [builtPath('api/*.d.ts')],
        three: [join(three, 'index.d.ts')],
        'three/addons/*': [join(three, 'examples/jsm/*')],
      },
      typeRoots: [dirname(typesOf('node'))],
      types: ['node'],
    },
  });
}
