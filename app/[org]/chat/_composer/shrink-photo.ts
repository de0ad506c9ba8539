/** Under the least that any provider takes. */
const LARGEST_BYTES = 3_500_000;
/** Providers scale a larger picture down before the model sees it. */
const LONGEST_SIDE = 2_048;

/** A smaller copy of a picture that some model would refuse for its size, as most photos from a phone are. */
export async function shrinkPhoto(file: File): Promise<File> {
  if (file.size <= LARGEST_BYTES || !/^image\/(jpeg|png|webp)$/.test(file.type)) return file;
  const picture = await createImageBitmap(file);
  const scale = Math.min(LONGEST_SIDE / Math.max(picture.width, picture.height), 1);
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  // JPEG has no transparency, which would come out black.
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  const smaller = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
  return new File([smaller], file.name.replace(/\.(png|webp)$/i, '.jpg'), { type: smaller.type });
}
