function blocks = adjoin_blocks(w, blocks)
%ADJOIN_BLOCKS The parts of W that CELL2MAT took from each of BLOCKS, however they are tiled.
numbers = blocks;
last = 0;
for k = 1:numel(blocks)
  count = numel(blocks{k});
  numbers{k} = reshape(last + 1:last + count, size(blocks{k}));
  last = last + count;
end
in_order = w;
in_order(cell2mat(numbers)) = w;
for k = 1:numel(blocks)
  blocks{k} = reshape(in_order(numbers{k}), size(numbers{k}));
end
end
