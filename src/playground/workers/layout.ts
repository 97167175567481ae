import { layOut, type Sketch } from '../model/layout.js'

self.onmessage = ({ data }: MessageEvent<Sketch>) => self.postMessage(layOut(data))
