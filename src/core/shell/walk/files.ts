import { resolvePath } from '../paths.ts'
import { type Scope, subshell, UNKNOWN } from './scope.ts'

export function isStdin(file: string): boolean {
  return /^(-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/.test(file)
}

/** What the line has written to a file, if anything. */
export function writtenTo(file: string, scope: Scope): string | undefined {
  return scope.trace.files.get(resolvePath(scope.cwd, file))
}

export function readFile(file: string, scope: Scope, input: string): string {
  const content = isStdin(file) ? input : (writtenTo(file, scope) ?? UNKNOWN)
  scope.trace.spend(content.length)
  return content
}

export function writeFile(file: string, content: string, scope: Scope, append = false): void {
  const { trace } = scope
  const path = resolvePath(scope.cwd, file)
  trace.spend(content.length)
  trace.steps.push({ kind: 'write', path })
  if (path !== '/dev/null') trace.files.set(path, (append ? (trace.files.get(path) ?? '') : '') + content)
  const sink = trace.sinks.get(path)
  if (sink) trace.runNode(sink, subshell(scope), content)
}
