import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { pathsReadBy } from '#core/shell/read-only.ts'

const place = { cwd: '/h/p', home: '/h' }

test.each([
  ['pwd; echo "a b" ===', []],
  ['ls', ['/h/p']],
  ['ls -la src ../other', ['/h/p/src', '/h/other']],
  ['cat "a b" ~/.netrc \'~/x\'', ['/h/p/a b', '/h/.netrc', '/h/p/~/x']],
  ['cat -- -n', ['/h/p/-n']],
  ['head -n 5 a | tail -2 | sort -rn | uniq -c | wc -l', ['/h/p/a']],
  ['wc -l < /etc/passwd', ['/etc/passwd']],
  ['grep -rn -A 2 "end$" src 2>/dev/null', ['/h/p/src']],
  ['grep -e a /etc/hosts 2>&1', ['/etc/hosts']],
  ["grep -r --include='*.ts' /etc", ['/h/p']],
  ['grep -r --include=*.ts x src', ['/h/p/src', '/h/p']],
  ['grep /etc/* a', ['/h/p/a', '/etc']],
  ["rg -g '*.ts' todo", ['/h/p']],
  ['rg --files /etc', ['/etc']],
  ["find src -name '*.ts' -not -path '*/x/*'", ['/h/p/src']],
  ["sed -n '1,20p;/^end/q' a", ['/h/p/a']],
  ["sed 's/a/b/g' a", ['/h/p/a']],
  ['cat src/*/index.ts', ['/h/p/src']],
  ['ls /*', ['/']],
  ['cd src && cat a', ['/h/p/src', '/h/p/src/a']],
  ['cd src; cat a', ['/h/p/src', '/h/p/src/a', '/h/p/a']],
  ['cd src || cat a', ['/h/p/src', '/h/p/a']],
  ['(cd src && ls); cat a', ['/h/p/src', '/h/p/a']],
  ['cd && ls', ['/h']],
  ['git status -uno && git --no-pager log --oneline -5 && git branch -a', ['/h/p']],
  ['git -C /srv/x diff --stat -- a', ['/srv/x', '/srv/x/a']],
  ['git diff /etc/hosts a', ['/h/p', '/etc/hosts', '/h/p/a']],
  ["cat <<'EOF'\n$(touch a)\nEOF", []],
])('%j reads %j', (command, paths) => {
  expect(pathsReadBy(command, place)).toEqual(paths)
})

test.each([
  ...['touch a', 'ls; touch a', 'ls | sh', './ls', 'ls &', 'X=1 ls', 'ls() { touch a; }', 'ls "', 'constructor'],
  ...['ls > a', 'ls >> a', 'ls &> a', 'ls >& a', 'cat <> a', '{ ls; } > a', 'cat < /dev/tcp/localhost/1'],
  ...['cat $F', 'cat "$(pwd)"', 'cat `pwd`', 'cat <(ls)', 'cat {a,/b}', 'cat ~root/a', 'cat =ls', 'ls [$(pwd)]'],
  ...['cat <<EOF\n$(touch a)\nEOF', 'cd -', 'cd s*', 'cd / | ls', 'printf -v PATH x', 'test -v a'],
  ...['find . -delete', 'find . -exec ls {} +', 'find . -fprint a', 'find -L .', 'sort -o a b', 'sort -ro a'],
  ...['sort --out=a', 'uniq a b', 'rg --pre x y', 'rg -z y', 'grep -f /a b', 'tree -o a', 'tree -Lo 2 a', 'jq -n env'],
  ...['sed -i s/a/b/ a', "sed -n 'w b' a", "sed 's/a/b/w c' a", "sed 's/a/b/e' a", "sed -n -e p -e '1e ls' a"],
  ...['git -c core.pager=x log', 'git diff --output=a', 'git diff --ext-diff', 'git grep -O x', 'git branch new'],
  ...['git branch -D a', 'git tag v1', 'git stash', 'git remote update', 'git fetch', 'git -C'],
  // A glob may become a flag or a second operand, and `..` may leave through a symlink.
  ...['sort *', 'rg x *', 'find . -name *', 'uniq a*', 'cat */../../a', 'cat .*/a', 'cat link/../a'],
  ...['cd link && cat ../a', 'git -C link diff ../a b', 'grep -r x .*'],
])('%j is not plainly read-only', (command) => {
  expect(pathsReadBy(command, place)).toBeUndefined()
})

test('a Windows folder gives Windows paths, and syntax that its shells read differently is refused', () => {
  const windows = { cwd: 'C:\\h\\p', home: 'C:\\h' }
  expect(pathsReadBy('cat a ~/b D:/c', windows)).toEqual(['C:/h/p/a', 'C:/h/b', 'D:/c'])
  expect(pathsReadBy('echo a\\; touch b', windows)).toBeUndefined()
})

test('any line gives normalised paths or nothing, and nothing once a writing command follows', async () => {
  const piece = fc.constantFrom(...'ls |cat |cd |a|/|..|.|*| |;|&&|\n|"|\'|(|)|$|~|-n|{|}|<|>'.split('|'), '|')
  const property = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
    const line = `ls ${pieces.join('')}`
    for (const path of pathsReadBy(line, place) ?? []) expect(path).toMatch(/^\/$|^(\/(?!\.\.?(\/|$))[^/]+)+$/)
    if (!line.includes('<<')) expect(pathsReadBy(`${line}\ntouch a`, place)).toBeUndefined()
  })
  await fc.assert(property, { seed: 5, numRuns: 3000 })
})
