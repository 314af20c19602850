import { z } from 'zod'
import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { RunOptions } from '../definition.ts'
import type { Control } from './control.ts'
import { BARE_MODE, handshakeFailure } from './errors.ts'
import { hasOwnSettings, settingsFor } from './launch.ts'
import { HOOKS } from './permissions.ts'

const inBareMode = z.object({ bareMode: z.object({}) })

export interface Refusal {
  failure: Failure
  /** The parser puts it in the transcript. */
  isShown: boolean
}

/** Puts the hook in place, and makes sure that Claude will call it. Returns the reply to `initialize`. */
export function shakeHands(
  control: Control,
  options: RunOptions,
  done: (result: Result<unknown, Refusal>) => void,
): void {
  control.request({ subtype: 'initialize', hooks: HOOKS, forwardSubagentText: true }, (greeting) => {
    if (!greeting.ok) return done(fail({ failure: handshakeFailure(greeting.error), isShown: true }))
    const offers = greeting.value

    function checkHooks(): void {
      control.request({ subtype: 'get_hooks_listing' }, (listing) => {
        // A Claude that is too old to list its hooks cannot be asked.
        const isBare = listing.ok && inBareMode.safeParse(listing.value).success
        done(isBare ? fail({ failure: BARE_MODE, isShown: false }) : ok(offers))
      })
    }

    if (!hasOwnSettings(options)) return checkHooks()
    control.request({ subtype: 'apply_flag_settings', settings: settingsFor(options) }, (applied) => {
      if (applied.ok) checkHooks()
      else done(fail({ failure: handshakeFailure(applied.error), isShown: false }))
    })
  })
}
