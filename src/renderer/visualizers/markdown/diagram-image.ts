import mermaid from 'mermaid'

/** The layout runs in the page, and a graph with more edges would hold it up for seconds. */
const MAX_EDGES = 300

export interface DiagramImage {
  url: string
  width: number
}

let drawn = 0

/**
 * Draws a Mermaid diagram as an image. In an image, whatever the diagram says can run no script, fetch nothing and
 * follow no link.
 */
export async function drawDiagram(source: string, isDark: boolean): Promise<DiagramImage> {
  const settings = {
    startOnLoad: false,
    securityLevel: 'strict',
    htmlLabels: false,
    suppressErrorRendering: true,
    maxEdges: MAX_EDGES,
    theme: isDark ? 'dark' : 'neutral',
    themeCSS: '',
    // An image cannot use the page's own fonts.
    fontFamily: 'sans-serif',
    fontSize: 14,
  } as const
  // The diagram's own front matter cannot change what `secure` names.
  mermaid.initialize({ ...settings, secure: ['secure', 'maxTextSize', ...Object.keys(settings)] })
  const { svg } = await mermaid.render(`diagram-${drawn++}`, source)
  const [, width = '600'] = /viewBox="\S+ \S+ (\S+)/.exec(svg) ?? []
  return { url: `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`, width: Number(width) }
}
