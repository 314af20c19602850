import { flagValues, hasFlag, readOptions } from '../options.ts'
import { baseName, resolvePath } from '../paths.ts'
import { decodeBase64, decodeEscapes, decodeHex, formatPrintf } from './decode.ts'
import { download } from './downloads.ts'
import { readFile, writeFile } from './files.ts'
import { obscured, type Scope, someValue, UNKNOWN } from './scope.ts'

/** What a program prints, and which files it writes, as far as that can be told without running it. */
export function outputOf(program: string, args: string[], scope: Scope, input: string): string {
  const downloaded = download(program, args, scope)
  if (downloaded !== undefined) return downloaded
  const options = readOptions(args)
  const { operands } = options
  const [first = ''] = operands
  const content = () => (operands.length > 0 ? operands : ['-']).map((file) => readFile(file, scope, input)).join('')
  const lines = (values: string[]) => values.map((value) => `${value}\n`).join('')
  switch (program) {
    case 'echo': {
      const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg))
      const text = start < 0 ? '' : args.slice(start).join(' ')
      return lines([/^-n?e/.test(args[0] ?? '') ? decodeEscapes(text) : text])
    }
    case 'printf':
      return formatPrintf(args.slice(args[0] === '--' ? 1 : 0), scope.trace.spend)
    case 'cat':
      return content()
    case 'tee':
    case 'sponge':
      for (const file of operands) writeFile(file, input, scope, hasFlag(options, '-a --append'))
      return input
    case 'cp':
    case 'mv':
    case 'install':
      copy(args, scope, input)
      return ''
    case 'base64':
      return hasFlag(options, '-d -D --decode') ? (decodeBase64(content()) ?? obscured(content())) : obscured(content())
    case 'xxd':
      return (hasFlag(options, '-r') ? decodeHex(input) : undefined) ?? obscured(content())
    case 'rev':
      return lines(
        content()
          .split('\n')
          .map((line) => [...line].reverse().join('')),
      )
    case 'pwd':
      return scope.cwd
    case 'whoami':
    case 'logname':
    case 'id':
      return baseName(scope.trace.home)
    case 'printenv':
      return scope.variables.get(first)?.[0] ?? UNKNOWN
    case 'mktemp':
      return `/tmp/${UNKNOWN}${scope.trace.steps.length}`
    case 'dirname':
      return first.includes('/') ? resolvePath(scope.cwd, `${first}/..`) : someValue(scope)
    case 'date':
    case 'hostname':
    case 'uname':
    case 'uuidgen':
      return someValue(scope)
    case 'realpath':
    case 'readlink':
      return first === '' ? UNKNOWN : resolvePath(scope.cwd, first)
    case 'findmnt':
    case 'findfs':
    case 'blkid':
      return `/dev/${UNKNOWN}`
    case 'which':
      return `/usr/bin/${first}`
    case 'ls':
      return hasFlag(options, '-d') || operands.some((operand) => operand.includes('*')) ? lines(operands) : '*\n'
    default:
      return obscured(input, ...operands.map((file) => readFile(file, scope, input)))
  }
}

function copy(args: string[], scope: Scope, input: string): void {
  const options = readOptions(args, '-m -o -g -t --mode --target-directory')
  const sources = [...options.operands]
  const target = flagValues(options, '-t --target-directory')[0] ?? sources.pop()
  if (target === undefined) return
  for (const source of sources) {
    const content = readFile(source, scope, input)
    // The target may be a file or a folder.
    writeFile(target, content, scope)
    if (content !== UNKNOWN) writeFile(`${target}/${baseName(source)}`, content, scope)
  }
}
