import { shellWord } from '#core/command-words.ts'
import type { SetUpProgress } from '#core/contract/hosts.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { oneLine, tail } from '#core/text.ts'
import type { Environment } from '../../host/processes/environment.ts'
import { GATEWAY_FLAG } from '../serve-flag.ts'
import { type HostBuild, UNPACK } from './host-build.ts'
import { downloadNode, OLDEST_NODE, offerNode } from './official-node.ts'
import type { Shell } from './shell.ts'
import { lasting, type Trouble } from './trouble.ts'

const SAID_CHARS = 400

/** By what `uname -sm` prints. */
const PLATFORMS = new Map([
  ['Linux x86_64', 'linux-x64'],
  ['Linux aarch64', 'linux-arm64'],
  ['Darwin x86_64', 'darwin-x64'],
  ['Darwin arm64', 'darwin-arm64'],
])

/**
 * The programs lie beside the data folder, because the sandbox hides that one from what it confines.
 * The login shell is asked last, since a profile can take seconds.
 */
const LOOK_AROUND = `
cd
root="\${XDG_DATA_HOME:-$HOME/.local/share}/signalbox-host"
fits() { case $("$1" --version 2>/dev/null) in v[0-9][0-9].*) ;; *) return 1 ;; esac
  major=$("$1" --version | cut -c2-3) && [ "$major" -ge ${OLDEST_NODE} ] && node=$1; }
node=
for each in "$root/node/bin/node" "$(command -v node)" "$HOME"/.nvm/versions/node/*/bin/node /opt/homebrew/bin/node; do
  fits "$each" && break
done
[ -n "$node" ] || fits "$("\${SHELL:-sh}" -ilc 'command -v node' 2>/dev/null | grep '^/' | tail -n 1)"
echo "system=$(uname -sm)"
[ -n "$node" ] && echo has=node
[ -f "$root/builds/$build/out/main/cli.js" ] && echo has=build
ldd --version 2>&1 | grep -q musl && echo has=musl`

export interface SetUpOptions {
  env: Environment
  signal: AbortSignal
  /** The user has accepted the offer of Node. */
  installNode?: boolean
  onProgress(progress: SetUpProgress): void
}

/** Uploads a file, and runs a script on it as `$upload`. Whatever happens, neither it nor `$upload.files` is left. */
async function deliver(shell: Shell, bytes: Buffer, script: string, onProgress: (done: number) => void) {
  const made = await shell.run(
    'upload="$root/builds/upload-$$"; (umask 077 && mkdir -p "$root/builds" && : >"$upload")',
  )
  if (!made.succeeded) return made
  await shell.upload('"$upload"', bytes, onProgress)
  return shell.run(`{ ${script}; }; code=$?; rm -rf "$upload" "$upload.files"; [ $code = 0 ]`)
}

const failed = (what: string, output: string) =>
  fail(lasting(`${what}: ${oneLine(tail(output, SAID_CHARS), SAID_CHARS) || 'it did not say why.'}`))

async function installNode(shell: Shell, platform: string, options: SetUpOptions): Promise<Result<void, Trouble>> {
  const { env, signal, onProgress } = options
  const nodeOffer = offerNode(platform, env)
  if (!options.installNode) return fail({ ...lasting(`It has no Node ${OLDEST_NODE} or later.`), nodeOffer })
  const archive = await downloadNode(nodeOffer, signal, (bytesDone, bytes) =>
    onProgress({ step: 'download-node', bytes, bytesDone }),
  )
  if (!archive.ok) return fail({ ...lasting(archive.error), nodeOffer })
  const script = [
    'mkdir "$upload.files"',
    'tar -xzf "$upload" -C "$upload.files" --strip-components=1',
    '"$upload.files/bin/node" --version',
    'rm -rf "$root/node"',
    'mv "$upload.files" "$root/node"',
    'node="$root/node/bin/node"',
  ].join(' && ')
  const bytes = archive.value.length
  const installed = await deliver(shell, archive.value, script, (bytesDone) =>
    onProgress({ step: 'upload-node', bytes, bytesDone }),
  )
  return installed.succeeded ? ok() : failed('The official Node could not be installed there', installed.output)
}

async function installBuild(shell: Shell, build: HostBuild, options: SetUpOptions): Promise<Result<void, Trouble>> {
  const packed = await build.pack()
  const script = `"$node" -e ${shellWord(UNPACK)} "$upload" "$root/builds/$build"`
  const installed = await deliver(shell, packed, script, (bytesDone) =>
    options.onProgress({ step: 'upload-host', bytes: packed.length, bytesDone }),
  )
  return installed.succeeded ? ok() : failed('Signalbox could not be copied there', installed.output)
}

/** Puts on the other machine whatever it lacks, and turns the shell into the gateway. */
export async function startGateway(
  shell: Shell,
  build: HostBuild,
  options: SetUpOptions,
): Promise<Result<void, Trouble>> {
  const lines = (await shell.run(`build=${shellWord(build.name)}${LOOK_AROUND}`)).output.split('\n')
  const has = (what: string) => lines.includes(`has=${what}`)
  const system = oneLine(lines.findLast((line) => line.startsWith('system='))?.slice('system='.length) ?? '', 100)
  const platform = PLATFORMS.get(system)
  if (!platform || has('musl')) {
    const found = has('musl') ? `${system} with musl` : system || 'an unknown system'
    return fail(lasting(`It runs ${found}. A host needs Linux with glibc, or macOS, on x64 or arm64.`))
  }
  const withNode = has('node') ? ok() : await installNode(shell, platform, options)
  if (!withNode.ok) return withNode
  const withBuild = has('build') ? ok() : await installBuild(shell, build, options)
  if (!withBuild.ok) return withBuild
  await shell.become(
    `"$node" --disable-warning=ExperimentalWarning "$root/builds/$build/out/main/cli.js" ${GATEWAY_FLAG}`,
  )
  return ok()
}
