import { expect, test } from 'vitest'
import { coverBy, suggestPrefixes } from '#core/shell/prefixes.ts'

const place = { cwd: '/h/p', home: '/h' }
const rules = (...lines) => lines.map((line) => line.split(' '))

test.each([
  ['touch a && touch b', ['touch']],
  ['npx vitest run a.test.ts 2>&1 | tail -5', ['npx vitest']],
  ['npx -y prettier .', ['npx -y prettier']],
  ['git add . && git commit -m "a b"', ['git add', 'git commit']],
  ['git -C app commit', ['git -C app commit']],
  ['cd app && npm run build -- --watch', ['npm run build']],
  ['npm test', ['npm test']],
  ['uv run pytest -x', ['uv run pytest']],
  ['python3 -m pytest tests', ['python3 -m pytest']],
  ['node scripts/a.js 1', ['node scripts/a.js']],
  ['./build.sh fast', ['./build.sh']],
  ['gh pr view 1', ['gh pr view']],
  ['rm -rf dist', ['rm -rf dist']],
  ['git reset --hard', ['git reset --hard']],
  ['git push --force origin a', ['git push --force origin a']],
  ['ls', []],
])('%j is offered %j, which covers it', (command, offered) => {
  expect(suggestPrefixes(command, place)).toEqual(rules(...offered))
  expect(coverBy(rules(...offered), command, place)).toBeDefined()
})

test.each([
  ...['touch $(pwd)', 'touch "', 'touch a > b', 'X=1 touch a', 'export PATH=.', 'git', 'npx', 'bash', 'rm'],
  ...['bash -c ls', 'python3 -c 1', 'node -e 1', 'uv run python -c 1', 'npx -c ls', "awk '{}'", 'npm run'],
  ...['sudo ls', '/usr/bin/env ls', 'eval ls', 'ls | xargs touch', 'timeout 1 ls', 'find . -exec ls {} +'],
  ...['git -c a=b log', 'docker run alpine', 'npx sudo ls', 'npm --yes exec', 'pnpm -r exec'],
])('%j is offered no rule', (command) => {
  expect(suggestPrefixes(command, place)).toBeUndefined()
})

test.each([
  ['touch a', []],
  ['"touch" a 2>/dev/null && cat b', ['/h/p/b']],
  ['cd /etc && touch a', ['/etc']],
  ['touch a < /etc/hosts', ['/etc/hosts']],
  ['touch a && rm -rf dist', undefined],
  ['touch a | sh', undefined],
  ['touch $(pwd)', undefined],
  ['X=1 touch a', undefined],
  ['./touch a', undefined],
  ['touchy a', undefined],
  ['touch a > ~/.bashrc', undefined],
])('with touch allowed, %j gives %j', (command, paths) => {
  expect(coverBy(rules('touch'), command, place)).toEqual(paths)
})

test('a rule for a destructive command holds for its exact words only', () => {
  expect(coverBy(rules('rm -rf dist'), 'rm -rf dist src', place)).toBeUndefined()
})

test('a rule for an ordinary subcommand does not stretch to its destructive forms', () => {
  expect(coverBy(rules('git push'), 'git push origin a', place)).toEqual([])
  expect(coverBy(rules('git push'), 'git push --force', place)).toBeUndefined()
})

test.each([
  ['git push', 'git push -u origin a', 'git push -uf origin a'],
  ['git push', 'git push origin a:b', 'git push origin +a'],
  ['git push', 'git push origin HEAD:a', 'git push origin :a'],
  ['git push', 'git push --tags', 'git push --force-with-lease=a origin'],
  ['git push', 'git push --dry-run', 'git push --prune origin'],
  ['git switch a', 'git switch -c b', 'git switch --discard-changes b'],
  ['git -C app reset', 'git -C app reset', 'git -C app reset --hard'],
  ['git submodule update', 'git submodule sync', 'git submodule foreach make'],
  ['yarn', 'yarn --frozen-lockfile', 'yarn publish'],
  ['yarn', 'yarn', 'yarn dlx cowsay'],
  ['make', 'make -j4', 'make deploy'],
])('the rule offered for %j covers %j, but not %j', (asked, like, unlike) => {
  const offered = suggestPrefixes(asked, place)
  expect(coverBy(offered, like, place)).toEqual([])
  expect(coverBy(offered, unlike, place)).toBeUndefined()
})

test('a rule that is only the name of a program covers all its uses', () => {
  expect(coverBy(rules('rm'), 'rm a', place)).toEqual([])
})

test('an empty rule covers nothing', () => {
  expect(coverBy([[]], 'touch a', place)).toBeUndefined()
})
