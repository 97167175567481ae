import { layOut, type LayoutInput } from '../model/layout.js'

self.onmessage = ({ data }: MessageEvent<LayoutInput>) => self.postMessage(layOut(data))
