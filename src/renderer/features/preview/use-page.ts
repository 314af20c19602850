import { useAtom } from 'jotai'
import { type RefObject, useEffect, useRef, useState } from 'react'
import { isPreviewable } from '#core/session/preview.ts'
import { wantedPageAtom } from '../../state/links.ts'
import { createPage, type Page } from './page.ts'

/** The first errors are the cause of the rest, and a page can log without end. */
const MAX_ERRORS = 20

interface Place {
  url: string
  /** The user typed or chose its server, so the preview does not move on to one that is found later. */
  isChosen: boolean
}

/** By workspace, where its preview was last. It comes back there when the panel or the session is shown again. */
const places = new Map<string, Place>()

interface PageState {
  url?: string
  canGoBack: boolean
  failure?: 'unreachable' | 'ended'
  /** An address off this machine that the page tried to go to. */
  refused?: string
  /** Each once, since the page was loaded. */
  errors: string[]
}

export interface PreviewedPage extends PageState, Pick<Page, 'back' | 'id'> {
  container: RefObject<HTMLDivElement | null>
  /** For the user's own choice. */
  go(url: string): void
  reload(): void
  clearErrors(): void
}

interface Servers {
  /** The address that the workspace most likely serves its page on. */
  found: string | undefined
  ports: number[]
  /** The page is loaded again when this changes. */
  version: number
}

export const portOf = (url: string | undefined): number => Number(URL.parse(url ?? '')?.port)

function withError(state: PageState, text: string): PageState {
  const isNew = state.errors.length < MAX_ERRORS && !state.errors.includes(text)
  return isNew ? { ...state, errors: [...state.errors, text] } : state
}

/** Keeps a workspace's page in a container, and follows its servers as they come and go. */
export function usePage(workspace: string, { found, ports, version }: Servers): PreviewedPage {
  const container = useRef<HTMLDivElement>(null)
  const page = useRef<Page>(undefined)
  const [state, setState] = useState<PageState>({ canGoBack: false, errors: [] })
  const change = (changes: Partial<PageState>) => setState((before) => ({ ...before, ...changes }))

  function load(place: Place): void {
    places.set(workspace, place)
    change({ url: place.url, refused: undefined })
    page.current?.load(place.url)
  }

  function reload(): void {
    const place = places.get(workspace)
    if (place) load(place)
  }

  useEffect(() => {
    if (!container.current) return
    page.current = createPage(container.current, workspace, {
      onDocument: () => change({ failure: undefined, refused: undefined, errors: [] }),
      onFailure: (failure) => change({ failure, errors: [] }),
      onLink: (url) => change({ refused: isPreviewable(url) ? undefined : url }),
      onError: (text) => setState((before) => withError(before, text)),
      onAddress(url, canGoBack) {
        if (!isPreviewable(url)) return
        places.set(workspace, { url, isChosen: places.get(workspace)?.isChosen ?? false })
        change({ url, canGoBack })
      },
    })
    return page.current.dispose
  }, [workspace])

  useEffect(() => {
    const place = places.get(workspace)
    const staysPut = place && (place.isChosen || portOf(place.url) === portOf(found))
    if (found !== undefined && !staysPut) load({ url: found, isChosen: false })
    else if (state.url === undefined || found !== undefined) reload()
  }, [workspace, portOf(found) || 0, version])

  const go = (url: string) => load({ url, isChosen: portOf(url) !== portOf(found) })
  const [wanted, setWanted] = useAtom(wantedPageAtom)
  useEffect(() => {
    if (wanted?.workspace !== workspace) return
    setWanted(undefined)
    go(wanted.url)
  }, [wanted, workspace])

  // The user may have typed the address before its server was up.
  const isListening = ports.includes(portOf(state.url))
  useEffect(() => {
    if (isListening && state.failure === 'unreachable') reload()
  }, [isListening])

  return {
    ...state,
    container,
    reload,
    go,
    back: () => page.current?.back(),
    id: () => page.current?.id(),
    clearErrors: () => change({ errors: [] }),
  }
}
