// Compiled, never run. A wrong type fails an `expectTypeOf`, and a missing error fails a `@ts-expect-error`.
import { expectTypeOf } from 'vitest'
import { type BodyProps, type ContentPart, defineVisualizer } from '#renderer/visualizers/public.ts'

defineVisualizer({
  id: 'one kind each',
  actionKinds: ['TerminalAction'],
  observationKinds: ['TerminalObservation'],
  Body({ action, observation }) {
    expectTypeOf(action?.action.kind).toEqualTypeOf<'TerminalAction' | undefined>()
    expectTypeOf(action?.action.command).toEqualTypeOf<string | undefined>()
    expectTypeOf(observation?.observation.exit_code).toEqualTypeOf<number | null | undefined>()
    // @ts-expect-error: only an editor's action has a path
    action?.action.path
    // @ts-expect-error: a running step has no observation
    observation.observation
    return null
  },
})

defineVisualizer({
  id: 'several kinds',
  actionKinds: ['GrepAction', 'GlobAction'],
  Body({ action, observation }) {
    expectTypeOf(action?.action.pattern).toEqualTypeOf<string | undefined>()
    // @ts-expect-error: only one of the two has it
    action?.action.include
    if (action?.action.kind === 'GrepAction')
      expectTypeOf(action.action.include).toEqualTypeOf<string | null | undefined>()
    expectTypeOf(observation?.observation.content).toEqualTypeOf<ContentPart[] | undefined>()
    expectTypeOf(observation?.observation.files).toBeUnknown()
    return null
  },
})

defineVisualizer({
  id: 'matches is narrowed too',
  actionKinds: ['MCPToolAction'],
  matches({ action }) {
    expectTypeOf(action?.tool_name).toEqualTypeOf<string | undefined>()
    expectTypeOf(action?.action.tool_name).toEqualTypeOf<string | undefined>()
    expectTypeOf(action?.action.data).toBeUnknown()
    return true
  },
  Body: () => null,
})

defineVisualizer({
  id: 'a kind that Signalbox does not know',
  actionKinds: ['BrowserNavigateAction'],
  Body({ action }) {
    expectTypeOf(action?.action.kind).toEqualTypeOf<'BrowserNavigateAction' | undefined>()
    expectTypeOf(action?.action.url).toBeUnknown()
    return null
  },
})

const ThinkBody = ({ action }: BodyProps<'ThinkAction'>) => action?.action.thought
defineVisualizer({ id: 'a body declared apart', actionKinds: ['ThinkAction'], Body: ThinkBody })
// @ts-expect-error: the body is for another kind
defineVisualizer({ id: 'the wrong body', actionKinds: ['FinishAction'], Body: ThinkBody })
