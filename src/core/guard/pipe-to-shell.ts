import { maskStrings } from '../shell/walk/inline-code.ts'
import { DOWNLOADED, type Step } from '../shell/walk/scope.ts'

/** Calls that run text as code. `pattern.exec(text)` and `model.eval()` are something else. */
const EVALUATE =
  /(?:(?<![.\w])(?:exec|Function)\(|(?<![.\w])eval\b(?! ?[{:=])|\b(?:os\.system|runIn\w{1,8}Context)\()(.{0,200})/g
const FETCH = /\b(urlopen|requests\.get|httpx\.get|fetch|https?\.get|HTTP\.get|URI\.open|file_get_contents|LWP)\b/

export function pipeToShell(step: Step): string | undefined {
  const runsDownload =
    step.kind === 'run_download' || (step.kind === 'code' && evaluatesDownload(step.code, step.input))
  return runsDownload
    ? 'This command runs code straight from the network; save it to a file, read it, and run it in a separate step.'
    : undefined
}

function evaluatesDownload(code: string, input: string): boolean {
  const { masked } = maskStrings(code)
  const fetches =
    FETCH.test(masked) || (/https?:\/\//.test(code) && /\b(open|get)\b/.test(masked) && !masked.includes('\n'))
  if (!fetches && !input.includes(DOWNLOADED)) return false
  // A string written out in the code is not the download.
  return [...masked.matchAll(EVALUATE)].some(([, rest = '']) => !/^[\s(]*[rbf]?§\d+§\s*([,);]|$)/.test(rest))
}
