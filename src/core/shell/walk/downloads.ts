import { flagValues, hasFlag, names, readOptions } from '../options.ts'
import { baseName } from '../paths.ts'
import { writeFile } from './files.ts'
import { DOWNLOADED, type Scope } from './scope.ts'

const CURL_VALUED = `-o -A -b -c -C -d -D -e -E -F -H -K -m -r -T -u -U -w -x -X --output --output-dir --header --data
  --user --request --proto --retry --max-time`
const WGET_VALUED = '-O -P -o -a -t -T -U -e --output-document --directory-prefix --header'
const PRINTING = names(`fetch http https xh curlie httpie lynx w3m links elinks lwp-request get nc ncat netcat socat
  telnet iwr irm invoke-webrequest invoke-restmethod`)

/** Records what a downloader saves and returns what it prints; undefined for any other program. */
export function download(program: string, args: string[], scope: Scope): string | undefined {
  const save = (files: string[], folder = '.') => {
    const isStdout = (file: string) => file === '-' || file === '/dev/stdout'
    for (const file of files.filter((each) => !isStdout(each))) {
      writeFile(file.startsWith('/') ? file : `${folder}/${file}`, DOWNLOADED, scope)
    }
    return files.length === 0 || files.some(isStdout) ? DOWNLOADED : ''
  }
  if (program === 'curl') {
    const options = readOptions(args, CURL_VALUED)
    const named = hasFlag(options, '-O --remote-name --remote-name-all') ? options.operands.map(remoteName) : []
    return save([...flagValues(options, '-o --output'), ...named], flagValues(options, '--output-dir')[0])
  }
  if (/^(wget2?|aria2c|axel)$/.test(program)) {
    const options = readOptions(args, `${WGET_VALUED} -d`)
    const files = flagValues(options, program.startsWith('wget') ? '-O --output-document' : '-o --out')
    save(files.length > 0 ? files : options.operands.map(remoteName), flagValues(options, '-P --directory-prefix')[0])
    // Without `-O -` it prints nothing, but whoever pipes it into a shell means to run the download.
    return DOWNLOADED
  }
  if (PRINTING.has(program)) return save(flagValues(readOptions(args, '-o --output'), '-o --output'))
  const isCloudCopy = /^(gh api|aws s3 cp|gsutil cat|openssl s_client)\b/.test([program, ...args.slice(0, 2)].join(' '))
  return isCloudCopy ? DOWNLOADED : undefined
}

function remoteName(url: string): string {
  return baseName(url.split(/[?#]/, 1)[0] ?? '') || 'index.html'
}
