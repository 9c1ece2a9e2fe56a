// Draws the strings that the glyph network is trained on, each in a square of its own.
({
  async addFont(family, weight, base64) {
    document.fonts.add(await new FontFace(family, Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)), { weight }).load());
  },

  // An opaque canvas may get coloured fringes on its letters, as on a screen.
  paint(samples, side, across, opaque) {
    const canvas = Object.assign(document.createElement("canvas"), { width: side * across, height: side * across });
    const pen = canvas.getContext("2d", { alpha: !opaque, willReadFrequently: true });
    const edges = samples.map((sample, i) => {
      pen.save();
      pen.beginPath();
      pen.rect((i % across) * side, Math.floor(i / across) * side, side, side);
      pen.clip();
      pen.fillStyle = sample.Dark ? "#111" : "#fff";
      pen.fill();
      if (sample.Ruled) {
        pen.fillStyle = "#8883";
        pen.fillRect(0, Math.round(sample.Y + ((i % 7) - 4) * sample.Size * 0.2), canvas.width, 1);
      }
      pen.translate(sample.X, sample.Y);
      pen.rotate(sample.Angle);
      pen.font = sample.Font;
      pen.letterSpacing = `${sample.Spacing}px`;
      pen.fillStyle = (sample.Dark ? ["#fff", "#bbb"] : ["#000", "#666"])[i % 2];
      const left = -pen.measureText(sample.Text).width / 2;
      pen.fillText(sample.Text, left, 0.35 * sample.Size);
      for (const row of sample.Crowded ? [-1, 1] : []) pen.fillText(samples.at(i - 2 + row).Text, left, (0.35 + row * (1.2 + (i % 3) / 10)) * sample.Size);
      const own = Array.from({ length: sample.Text.length + 1 }, (_, n) => left + pen.measureText(sample.Text.slice(0, n)).width);
      pen.restore();
      return own;
    });
    return { png: canvas.toDataURL().split(",")[1], edges };
  },
});
