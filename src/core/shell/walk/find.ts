import { flagValues, names, readOptions } from '../options.ts'
import { resolvePath } from '../paths.ts'
import { fieldsOf, type Scope, UNKNOWN } from './scope.ts'

type Run = (words: string[]) => string

const NAME_TESTS = names('-name -iname -path -ipath -wholename -regex -iregex -lname')
const RARE_TESTS = names('-empty -inum -samefile -xtype -nouser -nogroup')
/** These pick out a few files in a folder of logs, but most of a home folder. */
const BROAD_TESTS = names('-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -perm')
const EXEC_ACTIONS = names('-exec -execdir -ok -okdir')
const XARGS_VALUED = '-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --jobs'

/** Runs the actions of `find` on what it would match: `root/*` if that is nearly everything, else an unknown file. */
export function runFind(args: string[], scope: Scope, run: Run): string {
  const start = args.findIndex((arg) => !/^-([HLPEXdsx]+|O\d|-)$/.test(arg))
  const own = start < 0 ? [] : args.slice(start)
  const firstTest = own.findIndex((arg) => /^[-(!]/.test(arg))
  const roots = firstTest < 0 ? own : own.slice(0, firstTest)
  let narrowed: 'no' | 'a little' | 'yes' = 'no'
  const found = () =>
    (roots.length > 0 ? roots : ['.']).map((root) => {
      const isHome = resolvePath(scope.cwd, root) === scope.trace.home
      const isFew = narrowed === 'yes' || (narrowed === 'a little' && !isHome)
      return `${root || UNKNOWN}/${isFew ? `${UNKNOWN}.${UNKNOWN}` : '*'}`
    })

  for (let at = roots.length; at < own.length; at++) {
    const arg = own[at] ?? ''
    const isNegated = own[at - 1] === '!' || own[at - 1] === '-not'
    if (NAME_TESTS.has(arg)) {
      at++
      if (!isNegated && !/^[.*/]*$/.test(own[at] ?? '')) narrowed = 'yes'
    } else if (RARE_TESTS.has(arg) && !isNegated) narrowed = 'yes'
    else if (BROAD_TESTS.has(arg) && narrowed === 'no') narrowed = 'a little'
    else if (arg === '-prune' && /^-or?$/.test(own[at + 1] ?? '')) narrowed = 'no'
    else if (arg === '-delete') run(['rm', '-r', '--', ...found()])
    else if (EXEC_ACTIONS.has(arg)) {
      const template: string[] = []
      for (at++; at < own.length && own[at] !== ';' && own[at] !== '+'; at++) template.push(own[at] ?? '')
      for (const path of found()) run(fill(template, '{}', path, scope))
    }
  }
  return `${found().join('\n')}\n`
}

/** Runs the command of `xargs` or GNU `parallel` on its items. */
export function runXargs(program: string, args: string[], input: string, scope: Scope, run: Run): string {
  const options = readOptions(args, XARGS_VALUED, 'leading')
  const listed = options.operands.indexOf(':::')
  const template = listed < 0 ? options.operands : options.operands.slice(0, listed)
  const items = listed < 0 ? fieldsOf(input || UNKNOWN) : options.operands.slice(listed + 1)
  const [slot = '{}'] = flagValues(options, '-I -J --replace')
  const lines = input.split(/[\n\0]/).filter((line) => line !== '')
  if (slot !== '' && template.some((word) => word.includes(slot))) {
    return (listed < 0 && lines.length > 0 ? lines : items)
      .map((item) => run(fill(template, slot, item, scope)))
      .join('')
  }
  if (program === 'parallel') return run([...template.flatMap(fieldsOf), ...items])
  const isWhole = options.flags.some((flag) => flag.name === '-0' || flag.name === '-d') && lines.length > 0
  return run([...(template.length > 0 ? template : ['echo']), ...(isWhole ? lines : items)])
}

function fill(template: string[], slot: string, item: string, scope: Scope): string[] {
  return template.map((word) =>
    word.replaceAll(slot, () => {
      scope.trace.spend(item.length)
      return item
    }),
  )
}
