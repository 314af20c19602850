import * as kept from 'idb-keyval'
import { useEffect, useSyncExternalStore } from 'react'
import type { Attached } from '#core/contract/composer.ts'
import { hostOf } from '#core/hosts.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Prompt } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { bridge } from '../../state/bridge.ts'
import { onDraftChange } from '../../state/events.ts'
import { attempt, showError } from '../../ui/toast.tsx'

/** Gives the session. */
export const promptSent = createSignal<string>()

/** Stands for a session's id where a draft is the start screen's. No session has this id. */
export const NEW_SESSION = ''

const sessionForgotten = createSignal<string>()

/** Lets go of a deleted session's draft, whose images can take tens of megabytes. */
export const forgetDraft = sessionForgotten.emit

export const NOTHING_ATTACHED: Attached = { images: [], pastes: [] }

const NOT_SAVED = 'Your unsent message is not saved, and would be lost at a restart.'

/** Well within the shortest rest after which an agent is put away. */
const TELL_AGAIN_MS = 5000
let lastTold = { session: NEW_SESSION, at: 0 }

interface Storage<Value> {
  empty: Value
  load(): Promise<Result<Value>>
  save(value: Value): Promise<Result<void>>
  join(earlier: Value, later: Value): Value
}

interface Part<Value> {
  get(): Value
  subscribe(listener: () => void): () => void
  set(next: Value): void
  /** Puts something back, before whatever has been added since. */
  restore(earlier: Value): void
  /** Takes what another window has saved. What is being typed here wins, and that window then takes it. */
  adopt(saved: Value): void
  /** Reads what is stored, once. After a failure, the next call tries again. */
  load(): Promise<Result<unknown>>
}

/** A part of what the user has not yet sent in one session. It is stored at every change, one write at a time. */
function createPart<Value>(storage: Storage<Value>): Part<Value> {
  const changed = createSignal()
  let value = storage.empty
  let loading: Promise<Result<unknown>> | undefined
  let saving = false

  async function save(): Promise<void> {
    saving = true
    // Load first, or what is typed would replace what is stored.
    const loaded = await load()
    if (!loaded.ok) {
      saving = false
      return showError(`${NOT_SAVED} The one stored before could not be read, and is kept. ${loaded.error}`)
    }
    for (let saved: Value | undefined; saved !== value; ) {
      saved = value
      const stored = await storage.save(value)
      if (!stored.ok) showError(`${NOT_SAVED} ${stored.error}`)
    }
    saving = false
  }

  function set(next: Value): void {
    if (next === value) return
    value = next
    changed.emit()
    if (!saving) void save()
  }

  const restore = (earlier: Value) => set(storage.join(earlier, value))

  /** Shows a value that is stored already. Saving it again could undo what another window has saved since. */
  function show(stored: Value): void {
    value = stored
    changed.emit()
  }

  function load(): Promise<Result<unknown>> {
    loading ??= storage.load().then((stored) => {
      if (!stored.ok) loading = undefined
      else if (value === storage.empty && !saving) show(stored.value)
      else restore(stored.value)
      return stored
    })
    return loading
  }

  async function adopt(saved: Value): Promise<void> {
    // A part that nothing has shown yet reads the store when something does.
    if (!loading || !(await loading).ok || saving) return
    show(saved)
  }

  return { get: () => value, subscribe: changed.subscribe, set, restore, adopt, load }
}

/** The window keeps the start screen's draft, which has no session, and those whose host may be unreachable. */
function inWindow<Value>(key: string, storage: Storage<Value>): Storage<Value> {
  const failure = (error: unknown) => fail(messageOf(error))
  return {
    ...storage,
    load: () => kept.get<Value>(key).then((stored) => ok(stored ?? storage.empty), failure),
    save: (value) => kept.set(key, value).then(() => ok(), failure),
  }
}

function bySession<Value>(key: string, storageOf: (session: string) => Storage<Value>) {
  const parts = new Map<string, Part<Value>>()
  const keyOf = (session: string) => (session === NEW_SESSION ? key : `${key} ${session}`)
  const isInWindow = (session: string) => session === NEW_SESSION || hostOf(session) !== undefined
  sessionForgotten.subscribe((session) => {
    parts.delete(session)
    if (isInWindow(session)) void kept.del(keyOf(session)).catch(() => {})
  })
  return (session: string): Part<Value> => {
    const storage = isInWindow(session) ? inWindow(keyOf(session), storageOf(session)) : storageOf(session)
    const part = parts.get(session) ?? createPart(storage)
    parts.set(session, part)
    return part
  }
}

export const draftOf = bySession<string>('start-text', (session) => ({
  empty: '',
  load: () => bridge.loadDraft({ session }),
  save: (text) => bridge.saveDraft({ session, text }),
  join: (earlier, later) => [earlier, later].filter(Boolean).join('\n\n'),
}))

export const attachedOf = bySession<Attached>('start-attached', (session) => ({
  empty: NOTHING_ATTACHED,
  load: () => bridge.loadAttached({ session }),
  save: (attached) => bridge.saveAttached({ session, attached }),
  join(earlier, later) {
    if (earlier.images.length + earlier.pastes.length === 0) return later
    return { images: [...earlier.images, ...later.images], pastes: [...earlier.pastes, ...later.pastes] }
  },
}))

/** Takes what the user has typed, and tells the session's host once in a while that a message is coming. */
export function typeDraft(session: string, text: string): void {
  draftOf(session).set(text)
  const isTold = lastTold.session === session && performance.now() - lastTold.at < TELL_AGAIN_MS
  if (session === NEW_SESSION || isTold) return
  lastTold = { session, at: performance.now() }
  void bridge.expectPrompt({ session })
}

/** Puts a message that was taken back into its session's draft. */
export function restoreMessage(session: string, { text, images = [] }: Prompt): void {
  draftOf(session).restore(text)
  attachedOf(session).restore({ images, pastes: [] })
}

/** A host attaches the earlier messages to a new session whose agent must be told them. Another host's draft is kept here. */
export async function takeAttachedFromHost(session: string): Promise<void> {
  if (hostOf(session) === undefined) return
  const stored = await attempt(bridge.loadAttached({ session }))
  if (stored.ok) attachedOf(session).restore(stored.value)
}

/** Hands what is unsent to the session that carries on. */
export async function moveDraft(from: string, to: string): Promise<void> {
  const [text, attached] = [draftOf(from), attachedOf(from)]
  await Promise.all([text.load(), attached.load(), takeAttachedFromHost(to)])
  draftOf(to).restore(text.get())
  attachedOf(to).restore(attached.get())
  text.set('')
  attached.set(NOTHING_ATTACHED)
}

export function followOtherWindows(): void {
  onDraftChange((change) => {
    if (change.part === 'text') draftOf(change.session).adopt(change.text)
    else attachedOf(change.session).adopt(change.attached)
  })
}

export function useDraft<Value>(part: Part<Value>): Value {
  useEffect(() => void part.load(), [part])
  return useSyncExternalStore(part.subscribe, part.get)
}
