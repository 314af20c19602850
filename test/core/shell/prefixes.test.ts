import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import * as prefixes from '#core/shell/prefixes.ts'

const place = { cwd: '/h/p', home: '/h' }
/** A last word of `…` makes a rule wide. */
const rules = (...lines) =>
  lines.map((line) =>
    line.endsWith(' …') ? { prefix: line.split(' ').slice(0, -1), wide: true } : { prefix: line.split(' ') },
  )
const suggestPrefixes = (command, where) => prefixes.suggestRules(command, where)?.map(([narrowest]) => narrowest)
const coverBy = (given, command, where) => prefixes.coverBy(given, command, where)?.paths
const commit = (message) => `git commit -m "$(cat <<'END'\n${message}\nEND\n)"`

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
  ['node scripts/a.js 1', ['node scripts/a.js 1']],
  ['./build.sh fast', ['./build.sh fast']],
  ['mise run lint', ['mise run lint']],
  ['mise exec -- npm test -- a', ['mise exec -- npm test']],
  ['rails test test/cart_test.rb -v', ['rails test']],
  ['kamal app -d staging logs', ['kamal app -d staging logs']],
  ['npx prisma generate', ['npx prisma generate']],
  ['python manage.py test', ['python manage.py test']],
  ['gh api repos/a/b | jq .name', ['gh api']],
  [
    `git add -A && ${commit('fix(cart): round "once"\n\nUse `total()`, not $(sum).\n1) It\'s late')}`,
    ['git add', 'git commit'],
  ],
  ['GOCACHE=/tmp/x CI=1 go test ./...', ['go test']],
  ['env NO_COLOR=1 npm test', ['npm test']],
  ['GOCACHE="$PWD/.cache" go vet', ['GOCACHE=$PWD/.cache go vet']],
  ['RAILS_ENV=test rails db:migrate', ['RAILS_ENV=test rails db:migrate']],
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
  ...['touch $(pwd)', 'touch "', 'touch a > b', 'X=$(ls) touch a', 'export PATH=.', 'git', 'npx', 'bash', 'rm'],
  ...['bash -c ls', 'python3 -c 1', 'node -e 1', 'uv run python -c 1', 'npx -c ls', 'awk -f a', 'npm run'],
  ...['sudo ls', '/usr/bin/env ls', 'eval ls', 'ls | xargs touch', 'timeout 1 ls', 'find . -exec ls {} +'],
  ...['git -c a=b log', 'docker run alpine', 'npx sudo ls', 'npm --yes exec', 'pnpm -r exec'],
  ...['mise exec -- bash -c ls', 'dotenv -- sudo ls', 'git -C app -c a=b log', 'X=1 bash -c ls', '"X=1" touch a'],
  ...['git commit -m "$(cat <<END\n$(ls)\nEND\n)"', `git commit -m "$(cat a <<'END'\na\nEND\n)"`],
  ...[`git commit -m "$(cat <<'END'\na\nEND\nls)"`, `git commit -m $(cat <<'END'\na\nEND\n)`],
  ...[`git commit -m "$(cat <<'END' > a\na\nEND\n)"`, commit(')"; ls; "'), commit('END)\nls')],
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
  ['make test', 'make test V=1', 'make test deploy'],
  ['mise run lint', 'mise run lint --fix', 'mise exec -- git reset --hard'],
  ['mise run lint', 'mise run lint src/a.ts', 'mise run deploy'],
  ['mise run', 'mise run', 'mise run -q deploy'],
  ['mise exec -- git push', 'mise exec -- git push origin a', 'mise exec -- git push -f'],
  ['rails test', 'rails test test/a.rb --name=adds', 'rails db:drop'],
  ['make test', 'make test -j4', 'make test -j4 deploy'],
  ['mvn test', 'mvn test -q', 'mvn test -q deploy'],
  ['rails', 'rails', 'rails --help'],
  ['php artisan test', 'php artisan test --filter=a', 'php artisan migrate:fresh'],
  ['gh api repos/a/b', 'gh api user', 'gh api -X DELETE repos/a/b'],
  ['git -C app commit -m a', 'git -C app commit -m b', 'git -C app push'],
  ['go test', 'GOCACHE=/tmp/x go test ./...', 'GOFLAGS=-exec=a go test'],
  ['RAILS_ENV=test rails db:migrate', 'CI=1 RAILS_ENV=test rails db:migrate', 'RAILS_ENV=production rails db:migrate'],
  ['A=1 npm test', 'A=1 npm test -- a', 'A=1 B=2 npm test'],
])('the rule offered for %j covers %j, but not %j', (asked, like, unlike) => {
  const offered = suggestPrefixes(asked, place)
  expect(coverBy(offered, like, place)).toEqual([])
  expect(coverBy(offered, unlike, place)).toBeUndefined()
})

test.each([
  ['mise run lint', ['mise run lint', 'mise run …', 'mise …']],
  ['npx prisma generate', ['npx prisma generate', 'npx prisma …']],
  ['python manage.py', ['python manage.py', 'python manage.py …']],
  ['cp a.txt b.txt', ['cp a.txt b.txt', 'cp …']],
  ['git reset --hard', ['git reset --hard', 'git reset …']],
  ['git push -f', ['git push -f']],
  ['touch a', ['touch']],
])('the choices for %j are %j', (command, choices) => {
  expect(prefixes.suggestRules(command, place)).toEqual([rules(...choices)])
})

test.each([
  ['rm …', 'rm a', 'rmdir a'],
  ['mise …', 'mise run deploy', 'mise exec -- git reset --hard'],
  ['mise …', 'mise exec -- npm test', 'mise exec -- bash -c ls'],
  ['rails …', 'rails db:migrate', 'rails db:drop'],
  ['git …', 'git push', 'git push -f'],
  // Rules that were kept when any program's name made a rule.
  ['mise', 'mise', 'mise run deploy'],
  ['python manage.py', 'python manage.py', 'python manage.py flush'],
  ['pytest', 'pytest tests -k cart', 'PYTHONPATH=/a pytest'],
])('the rule %j covers %j, but not %j', (rule, like, unlike) => {
  expect(coverBy(rules(rule), like, place)).toEqual([])
  expect(coverBy(rules(rule), unlike, place)).toBeUndefined()
})

test('every choice covers its command, and none covers a reset or a shell that is added to it', async () => {
  const word = fc.constantFrom(...'mise git npm npx make python a.py run exec test -- -C -m -x A=1 CI=1 ./a'.split(' '))
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 5 }), (words) => {
    const line = words.join(' ')
    for (const rule of prefixes.suggestRules(line, place)?.[0] ?? []) {
      expect(coverBy([rule], line, place)).toBeDefined()
      for (const harm of ['git reset --hard', 'mise exec -- git reset --hard', 'npx bash -c ls', 'python -c 1'])
        expect(coverBy([rule], harm, place)).toBeUndefined()
    }
  })
  await fc.assert(property, { seed: 5, numRuns: 3000 })
})

test('a line that needs more rules than anyone would read is offered none', () => {
  const line = (count) => Array.from({ length: count }, (_, at) => `task${at} a`).join('; ')
  expect([suggestPrefixes(line(20), place)?.length, suggestPrefixes(line(21), place)]).toEqual([20, undefined])
})

test('an empty rule covers nothing', () => {
  expect(coverBy([{ prefix: [] }], 'touch a', place)).toBeUndefined()
})
