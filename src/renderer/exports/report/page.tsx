// What a run's report and a comparison's share: an HTML page that loads nothing and runs nothing.
import type { ReactNode } from 'react'
import { renderToStaticMarkup } from 'react-dom/server.edge'
import { printable } from '../../../shared/format'
import styles from './report.css?raw'

const POLICY = "default-src 'none'; style-src 'unsafe-inline'"

interface Props {
  title: string
  moreStyles?: string
  children: ReactNode
}

export function ReportPage({ title, moreStyles = '', children }: Props): ReactNode {
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style>{styles + moreStyles}</style>
      </head>
      <body>{children}</body>
    </html>
  )
}

export function Warnings({ texts }: { texts: string[] }): ReactNode {
  return texts.map((text, i) => (
    <p key={i} className="warning">
      {text}
    </p>
  ))
}

export function htmlOf(page: ReactNode): string {
  return printable(`<!doctype html>\n${renderToStaticMarkup(page)}\n`)
}
