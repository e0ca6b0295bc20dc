function loss = network(layers, inputs, labels)
% The cross-entropy of a perceptron whose layers are in a structure array.
a = inputs;
for k = 1:numel(layers) - 1
  a = tanh(layers(k).W * a + layers(k).b);
end
scores = layers(end).W * a + layers(end).b;
scores = scores - max(scores);
loss = -mean(sum(labels .* (scores - log(sum(exp(scores))))));
end
