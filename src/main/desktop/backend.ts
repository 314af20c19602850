// Nearly all of main's code hangs from this file, which is loaded apart so that the window need not wait for it.

import { parseArguments } from '../cli/arguments.ts'
import type { OpenRequest } from '../client/requests.ts'
import { dispatchCall } from '../host/api/handlers.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { desktopHandlers } from './handlers.ts'
import type { Answer } from './ipc.ts'
import { createOwner, type Owner } from './owner.ts'
import type { MainWindow } from './window.ts'

export interface Backend {
  owner: Owner
  answer: Answer
}

export function createBackend(paths: Paths, bundle: Bundle, window: MainWindow, args: string[]): Backend {
  const invocation = parseArguments(args, process.cwd())
  const request: OpenRequest = invocation.command === 'open' ? invocation.request : { type: 'open' }
  const owner = createOwner(paths, bundle, window, request)
  const desktop = desktopHandlers(window, owner, bundle)
  return { owner, answer: (name, input) => dispatchCall({ ...owner.handlers(), ...desktop }, name, input) }
}
