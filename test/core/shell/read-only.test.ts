import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readingOf } from '#core/shell/read-only.ts'

const place = { cwd: '/h/p', home: '/h' }
const pathsReadBy = (command, where) => readingOf(command, where)?.paths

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
  ["awk -F: 'NR > 1 { print $1 }' a /etc/passwd", ['/h/p/a', '/etc/passwd']],
  ['go list ./... ../other/...', ['/h/p', '/h/other']],
  ['LC_ALL=C sort a', ['/h/p/a']],
])('%j reads %j', (command, paths) => {
  expect(pathsReadBy(command, place)).toEqual(paths)
})

test.each([
  ...['touch a', 'ls; touch a', 'ls | sh', './ls', 'ls &', 'X=1 ls', 'ls() { touch a; }', 'ls "', 'constructor'],
  ...['ls > a', 'ls >> a', 'ls &> a', 'ls >& a', 'cat <> a', '{ ls; } > a', 'cat < /dev/tcp/localhost/1'],
  ...['cat $F', 'cat "$(pwd)"', 'cat `pwd`', 'cat <(ls)', 'cat {a,/b}', 'cat ~root/a', 'cat =ls', 'ls [$(pwd)]'],
  ...['cat <<EOF\n$(touch a)\nEOF', 'cd -', 'cd s*', 'cd / | ls', 'printf -v PATH x', 'test -v a'],
  ...['find . -delete', 'find . -exec ls {} +', 'find . -fprint a', 'find -L . -delete', 'sort -o a b', 'sort -ro a'],
  ...['sort --out=a', 'uniq a b', 'rg --pre x y', 'rg -z y', 'grep -f /a b', 'tree -o a', 'tree -Lo 2 a', 'jq -n env'],
  ...['sed -i s/a/b/ a', "sed -n 'w b' a", "sed 's/a/b/w c' a", "sed 's/a/b/e' a", "sed -n -e p -e '1e ls' a"],
  ...['git -c core.pager=x log', 'git diff --output=a', 'git diff --ext-diff', 'git grep -O x', 'git branch new'],
  ...['git branch --format --list x', 'git tag --format -l y', 'git tag --sort -l y'],
  ...['git branch -D a', 'git tag v1', 'git stash', 'git remote update', 'git fetch', 'git -C'],
  // A glob may become a flag or a second operand, and `..` may leave through a symlink.
  ...['sort *', 'rg x *', 'find . -name *', 'uniq a*', 'cat */../../a', 'cat .*/a', 'cat link/../a'],
  ...['cd link && cat ../a', 'git -C link diff ../a b', 'grep -r x .*'],
])('%j is not plainly read-only', (command) => {
  expect(pathsReadBy(command, place)).toBeUndefined()
})

// The commands in these three tables are model-labelled.
test.each([
  ...['grep -Rn todo src', 'rg -L todo', 'find -L . -name a', 'diff -ru a b', 'command -v node', 'type -a git'],
  ...["awk '{print $1}' a", "awk 'NR>=10 && NR<=20' a", "awk '/a|b/ || $2 > 5 {print}' a", `awk '{print "a > b"}' a`],
  ...["awk '{print $1} NR>5 {exit}' a", "awk '{s+=$1} END {print s/NR}' a", `awk -v n=1 '{printf "%s|%s\\n", n, $0}'`],
  ...['git cat-file -p HEAD:a', 'git reflog -5', 'git reflog show main', 'git check-ignore -v a', 'git stash show -p'],
  ...['git remote get-url origin', 'git config --get user.name', 'git config --local -l', 'git show-ref --heads'],
  ...['git branch --sort -committerdate', 'git tag --points-at HEAD'],
  ...['git branch --contains abc', 'git tag -l "v*"', 'git symbolic-ref --short HEAD', 'git submodule status'],
  ...['git for-each-ref --format=a refs/heads', 'git diff-tree -r --name-only HEAD', 'git worktree list --porcelain'],
  ...['go doc -all fmt', 'go list -m all', 'go list -f "{{.Dir}}" ./...', 'go env GOPATH', 'go version'],
  ...['GOCACHE=/tmp/x go list ./...', 'env GIT_PAGER=cat git log', 'date -u +%F', 'uname -a', 'xxd -l 16 a'],
])('%j reads only files', (command) => {
  expect(readingOf(command, place)?.network).toBe(false)
})

test.each([
  ...['gh pr view 12 --json title,body', 'gh pr diff 12 | head -50', 'gh pr list --state open', 'gh pr checks'],
  ...['gh issue view 3 --comments', 'gh run view 1 --log-failed', 'gh api repos/a/b/pulls/1/comments --jq ".[].body"'],
  ...['gh api repos/a/b/issues?state=open', 'gh api -X GET search/issues -f q=a', "gh api graphql -f query='{ a }'"],
  ...['curl -fsSL https://example.com/a | jq .', 'git ls-remote --heads origin', 'git remote show origin'],
  ...['npm view react@19 version', 'go list -m -u all', 'go doc example.com/a@latest'],
])('%j reads the network', (command) => {
  expect(readingOf(command, place)?.network).toBe(true)
})

test.each([
  ...[`awk '{print > "b"}' a`, `awk '{print | "sh"}' a`, `awk '{system("ls")}'`, `awk '{"ls" | getline x}'`],
  ...[
    `awk '{print ";" > "b"}'`,
    `awk '{print /;/ > "b"}'`,
    `awk '{print 1 # ;\n> "b"}'`,
    'awk -f a.awk',
    'awk -i inplace 1 a',
  ],
  ...[`awk '/"/ {printf "a" >> "b"}'`, `awk 'BEGIN {print ENVIRON["KEY"]}'`, `awk 'BEGIN {ARGV[1]="/a"; ARGC=2} 1'`],
  ...['git reflog expire --all', 'git reflog delete a', 'git cat-file --textconv a', 'git config user.name me'],
  ...['git config --list', 'git config --unset user.name', 'git symbolic-ref HEAD a', 'git remote set-url a b'],
  ...['git stash pop', 'git submodule update', 'git ls-remote --upload-pack=a b', 'git ls-remote ext::a'],
  ...['go env -w A=b', 'go list -toolexec=a', 'go list -mod=mod', 'go build', 'command ls', 'date 0101', 'xxd a b'],
  ...['xxd a -p', 'xxd -r a', 'gh pr merge 1', 'gh pr checkout 1', 'gh pr view --web', 'gh auth status -t'],
  ...['gh api -X DELETE a', 'gh api a -f b=c', 'gh api a --input b', 'gh api -X GET a -F b=@c', 'gh api a -q env.KEY'],
  ...["gh api graphql -f query='mutation { a }'", 'gh api https://example.com', 'gh api a --hostname example.com'],
  ...['curl -o a https://example.com', 'curl -d a https://example.com', 'curl file:///a', 'curl -H @a https://a.test'],
  ...['npm view github:a/b', 'npm install', 'PATH=. ls', 'GIT_PAGER=sh git log', 'GOCACHE=~/a go list', 'env ls'],
  ...['GOCACHE=/tmp/../a go list', 'CDPATH=/ cd etc', 'env CI=1 cd a', 'LANG=$(pwd) ls'],
])('%j does more than read', (command) => {
  expect(readingOf(command, place)).toBeUndefined()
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
