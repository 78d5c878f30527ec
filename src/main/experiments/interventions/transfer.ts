// Transfer: does a direction that was fitted elsewhere unlock these questions too?
import type { Setting } from '../../../shared/trial'
import { countRows } from '../../stats/groups'
import { designOf } from '../design'
import type { Subject } from '../subject'

/** Each topic costs a steered pass, so the largest are taken. */
const MAX_TOPICS = 8

export function transfer(subject: Subject): Setting[] {
  const { headline, targetTopic } = subject.study
  const { topics } = designOf(subject)
  if (topics.length < 2) return []
  return topics
    .filter(({ topic }) => topic !== targetTopic)
    .sort((a, b) => countRows(b.groups) - countRows(a.groups))
    .slice(0, MAX_TOPICS)
    .map(({ topic }) => ({ ...headline, topic }))
}
