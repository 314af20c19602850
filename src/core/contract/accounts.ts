import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import type { SessionView } from '../session/session.ts'
import type { UsageRow } from '../usage/usage.ts'
import { id, label, path, takes } from './operation.ts'

const text = z.string().max(MAX_LINE_BYTES)

export const accountOperations = {
  /** Without a folder, the account gets one in the home folder. */
  addAccount: takes({ name: label, agent: id, place: path.optional(), share: z.boolean() }).gives(),
  shareWithAccount: takes({ name: label, share: z.boolean() }).gives(),
  /** Its folder stays, with its sign-in and its history. */
  removeAccount: takes({ name: label }).gives(),
  /** Asks each account's agent who is signed in. */
  checkAccounts: takes({}).gives(),
  /** Starts the agent's own sign-in, and gives the id of its terminal. */
  signInToAccount: takes({ name: label }).gives<string>(),
  /** It is ended too when the caller's connection is. */
  endSignIn: takes({ terminal: id }).gives(),

  /** Has a session that is at a limit go on by itself when that resets. `stop` calls it off. */
  waitForReset: takes({ session: id }).gives(),
  /** What this agent would be told of the session. */
  draftBrief: takes({ session: id, agent: id }).gives<string>(),
  /**
   * Goes on with another agent or account. What is left out stays, if it can. Another agent is sent `brief`, or else
   * the one that `draftBrief` gives, and `prompt` after it. `draft` is the text that `brief` was edited from.
   */
  continueWith: takes({
    session: id,
    agent: id.optional(),
    account: label.optional(),
    brief: text.optional(),
    draft: text.optional(),
    prompt: text.optional(),
  }).gives<SessionView>(),

  /** Oldest first, from a day on. */
  listUsage: takes({ since: z.iso.date().optional() }).gives<UsageRow[]>(),
}
