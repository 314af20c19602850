import { existsSync, statSync } from 'node:fs'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { realPathOf } from '../../../system/files/checkout.ts'
import { isWithin } from '../../../system/files/folder.ts'
import type { Launch } from '../relay-protocol.ts'
import { DOOR_DOMAIN } from './door.ts'
import { type FilePlan, isInView, type PinnedFolder, type SandboxPlan } from './plan.ts'

const NAMED_IN_TMP = /(?<![\w.-])\/tmp\/[^/:"'\n]+/g

/** What a launch needs of `/tmp`, which is otherwise empty inside: whatever its program, arguments or variables name. */
export function namedInTmp({ file, args, env }: Launch, more: string[]): string[] {
  const texts = [file, realPathOf(file), ...args, ...Object.values(env), ...more]
  const named = new Set(texts.flatMap((text) => text.match(NAMED_IN_TMP) ?? []))
  return [...named].filter((path) => existsSync(path))
}

/** A path is never a pattern, whatever its name holds. */
const literally = (paths: string[]) => paths.map((path) => ({ path, literal: true as const }))

export function filesystemConfig(files: FilePlan, home?: PinnedFolder): SandboxRuntimeConfig['filesystem'] {
  const existing = (paths: string[]) =>
    literally(paths.filter((path) => existsSync(path) && isInView(home, realPathOf(path))))
  const { writable, guarded, hidden, throwaway, readable } = files
  // The runtime mounts what is readable last, over any writable folder in it. Hiding that folder makes it come later.
  const buried = writable.filter(
    (path) =>
      process.platform === 'linux' &&
      readable.some((root) => root !== path && isWithin(root, path)) &&
      statSync(path, { throwIfNoEntry: false })?.isDirectory(),
  )
  return {
    allowWrite: existing(writable),
    // For a path that is not there, Linux would need an empty file in its place, which the user would see.
    denyWrite: process.platform === 'linux' ? existing(guarded) : literally(guarded),
    denyRead: existing([...hidden, ...throwaway, ...buried]),
    allowRead: existing(readable),
  }
}

export function runtimeConfig(plan: SandboxPlan, { env }: Launch, doorSocket: string): SandboxRuntimeConfig {
  const { tools, hookSocket, javaAgent } = plan
  const http = env.HTTP_PROXY ?? env.http_proxy
  const https = env.HTTPS_PROXY ?? env.https_proxy
  return {
    network: {
      // The host is asked about every other name.
      allowedDomains: [`*.${DOOR_DOMAIN}`],
      deniedDomains: [],
      mitmProxy: { socketPath: doorSocket, domains: [`*.${DOOR_DOMAIN}`] },
      parentProxy: { http, https, noProxy: env.NO_PROXY ?? env.no_proxy },
      // These two are for macOS, where a sandbox shares the machine's `localhost`.
      allowLocalBinding: true,
      allowUnixSockets: hookSocket ? [hookSocket] : [],
    },
    // The monitor takes its lists from here, and so reports every write. The real lists come with the command.
    filesystem: { allowWrite: [], denyWrite: [], denyRead: [] },
    // It would only search the runtime's working folder, which is empty.
    ripgrep: { command: 'true' },
    allowPty: true,
    javaAgentJarPath: javaAgent,
    ...(tools && { bwrapPath: tools.bwrap, socatPath: tools.socat, seccomp: { applyPath: tools.seccomp } }),
  }
}
