// Stands in for the kinect2 package 0.3.0, with the habits of its addon. It plays the files in KINECT2_SCENE.
// It is loaded ahead of the driver, and takes the package's place whether that is installed or not.
const { EventEmitter } = require('node:events');
const { existsSync, readFileSync } = require('node:fs');
const Module = require('node:module');
const { join } = require('node:path');

const IMAGES = { color: 0x1, infrared: 0x2, rawDepth: 0x400, depthColor: 0x800 };
const BODY = 0x20;
const inScene = (file) => join(process.env.KINECT2_SCENE, file);

const { require: load } = Module.prototype;
Module.prototype.require = function (name) {
  return name === 'kinect2' ? Kinect2 : load.call(this, name);
};

class Kinect2 extends EventEmitter {
  isReading = false;

  /** Succeeds with no sensor too. */
  open() {
    console.log('[kinect2.cc] Init');
    return true;
  }

  openMultiSourceReader({ frameTypes, includeJointFloorData }) {
    if (this.isReading) throw new TypeError('MultiSource thread already running');
    this.isReading = true;
    const images = Object.keys(IMAGES)
      .filter((name) => frameTypes & IMAGES[name])
      .map((name) => [name, readFileSync(inScene(name))]);
    const withoutFloor = (key, value) =>
      includeJointFloorData || !/^floor(Camera|Depth|Color)/.test(key) ? value : undefined;
    const bodyFrames = JSON.parse(readFileSync(inScene('bodies.json'), 'utf8'), withoutFloor);
    let count = 0;
    setInterval(() => {
      if (existsSync(inScene('unplugged'))) return;
      const frame = Object.fromEntries(images.map(([name, bytes]) => [name, { buffer: Buffer.from(bytes) }]));
      if (frameTypes & BODY) frame.body = bodyFrames[count++ % bodyFrames.length];
      this.emit('multiSourceFrame', frame);
    }, 33);
    return true;
  }

  /** The addon frees the reader while its thread may be about to use it. */
  closeMultiSourceReader() {
    process.abort();
  }

  close() {
    return new Promise(() => {});
  }
}
