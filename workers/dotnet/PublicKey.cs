// Public-key operations. Each has a method that parses its keys and returns the call.

using System.Security.Cryptography;

namespace Cipherbench;

sealed partial class PublicKey : Algorithm
{
    // SLH-DSA-128f's signature is the longest output that does not grow with the message.
    const int MaxOutputBytes = 17088;
    const DSASignatureFormat Der = DSASignatureFormat.Rfc3279DerSequence;

    delegate int Call(ReadOnlySpan<byte> message, Span<byte> output);

    readonly Job job;
    readonly string family;
    Func<Call>? setUp;
    Call call = null!;

    // The key that the last call made, kept for `finish`.
    IDisposable? fresh;

    PublicKey(Job job)
    {
        this.job = job;
        family = (job.Primitive, job.Mode) switch
        {
            ("rsa-2048" or "rsa-3072" or "rsa-4096", "pkcs1-sha256" or "pss-sha256" or "oaep-sha256" or "pkcs1-encrypt") => "RSA",
            ("p256" or "p384" or "secp256k1", "ecdsa-sha256" or "ecdsa-sha384") => "ECDsa",
            ("p256" or "p384" or "secp256k1", "ecdh" or "ecdh-aes-128-cbc") => "ECDiffieHellman",
            ("ml-kem-512" or "ml-kem-768" or "ml-kem-1024", "") => "MLKem",
            ("ml-dsa-44" or "ml-dsa-65" or "ml-dsa-87", "") => "MLDsa",
            ("slh-dsa-sha2-128s" or "slh-dsa-sha2-128f", "") => "SlhDsa",
            _ => "",
        };
        setUp = (family, job.Mode, job.Operation) switch
        {
            ("" or "MLKem" or "MLDsa" or "SlhDsa", _, _) => null,
            (_, _, "keygen") => Keygen,
            (_, _, "export") => Export,
            (_, "pkcs1-sha256" or "pss-sha256", "sign") => SignRsa,
            (_, "pkcs1-sha256" or "pss-sha256", "verify") => VerifyRsa,
            (_, "oaep-sha256" or "pkcs1-encrypt", "encrypt") => EncryptRsa,
            (_, "oaep-sha256" or "pkcs1-encrypt", "decrypt") => DecryptRsa,
            ("ECDsa", _, "sign") => SignEcdsa,
            ("ECDsa", _, "verify") => VerifyEcdsa,
            (_, "ecdh", "derive") => Derive,
            (_, "ecdh", "exchange") => Exchange,
            (_, "ecdh-aes-128-cbc", "encrypt" or "decrypt") => Hybrid,
            _ => null,
        };
        FindPostQuantum();
    }

    // Empty before .NET 10.
    partial void FindPostQuantum();

    public static Algorithm? Find(Job job) => new PublicKey(job) is { setUp: not null } found ? found : null;

    public override string Api => $"{family} {job.Operation}";

    public override int OutputBytes(int inputBytes) =>
        Math.Max(MaxOutputBytes, job.Mode == "ecdh-aes-128-cbc" ? inputBytes + 16 : 0);

    public override void SetUp() => call = setUp!();

    public override int Process(uint number, ReadOnlySpan<byte> message, Span<byte> output)
    {
        try
        {
            return call(message, output);
        }
        catch (Exception error)
            when (error is CryptographicException or ArgumentException && job.Operation is "decrypt" or "decapsulate")
        {
            throw Refusal.Rejected(error.Message);
        }
    }

    public override void Dispose()
    {
        fresh?.Dispose();
        base.Dispose();
    }

    int RsaBits => int.Parse(job.Primitive.AsSpan(4));

    ECCurve Curve => job.Primitive switch
    {
        "p256" => ECCurve.NamedCurves.nistP256,
        "p384" => ECCurve.NamedCurves.nistP384,
        _ => ECCurve.CreateFromValue("1.3.132.0.10"),
    };

    HashAlgorithmName HashName => job.Mode == "ecdsa-sha384" ? HashAlgorithmName.SHA384 : HashAlgorithmName.SHA256;

    RSASignaturePadding SignaturePadding => job.Mode == "pss-sha256" ? RSASignaturePadding.Pss : RSASignaturePadding.Pkcs1;

    RSAEncryptionPadding EncryptionPadding =>
        job.Mode == "oaep-sha256" ? RSAEncryptionPadding.OaepSHA256 : RSAEncryptionPadding.Pkcs1;

    T Fresh<T>(T key) where T : IDisposable
    {
        fresh?.Dispose();
        fresh = key;
        return key;
    }

    T Private<T>(T key) where T : AsymmetricAlgorithm
    {
        Own(key).ImportPkcs8PrivateKey(job.PrivateKey, out _);
        return key;
    }

    T Public<T>(T key, byte[] encoded) where T : AsymmetricAlgorithm
    {
        Own(key).ImportSubjectPublicKeyInfo(encoded, out _);
        return key;
    }

    static int Copy(ReadOnlySpan<byte> bytes, Span<byte> output)
    {
        bytes.CopyTo(output);
        return bytes.Length;
    }

    static int Verified(bool valid, Span<byte> output) =>
        valid ? Copy([1], output) : throw Refusal.Rejected("the signature does not match");

    Call Keygen() => (_, _) =>
    {
        var key = Fresh<AsymmetricAlgorithm>(family switch
        {
            "RSA" => RSA.Create(RsaBits),
            "ECDsa" => ECDsa.Create(Curve),
            _ => ECDiffieHellman.Create(Curve),
        });
        // RSA.Create puts the work off until the key is first needed.
        (key as RSA)?.ExportParameters(includePrivateParameters: false);
        Extras = reply => reply
            .With("public_key", key.ExportSubjectPublicKeyInfo())
            .With("private_key", key.ExportPkcs8PrivateKey());
        return 0;
    };

    Call Export()
    {
        var key = Private<AsymmetricAlgorithm>(family switch
        {
            "RSA" => RSA.Create(),
            "ECDsa" => ECDsa.Create(),
            _ => ECDiffieHellman.Create(),
        });
        return (_, output) => Copy(key.ExportSubjectPublicKeyInfo(), output);
    }

    Call SignRsa()
    {
        var key = Private(RSA.Create());
        return (message, output) => key.SignData(message, output, HashName, SignaturePadding);
    }

    Call VerifyRsa()
    {
        var key = Public(RSA.Create(), job.PublicKey);
        return (message, output) => Verified(key.VerifyData(message, job.Signature, HashName, SignaturePadding), output);
    }

    Call EncryptRsa()
    {
        int limit = RsaBits / 8 - (job.Mode == "oaep-sha256" ? 66 : 11);
        if (job.MessageBytes > limit)
        {
            throw Refusal.Unsupported($"this key and padding take at most {limit} bytes");
        }
        var key = Public(RSA.Create(), job.PublicKey);
        return (message, output) => key.Encrypt(message, output, EncryptionPadding);
    }

    Call DecryptRsa()
    {
        var key = Private(RSA.Create());
        return (message, output) => key.Decrypt(message, output, EncryptionPadding);
    }

    Call SignEcdsa()
    {
        var key = Private(ECDsa.Create());
        return (message, output) => key.SignData(message, output, HashName, Der);
    }

    Call VerifyEcdsa()
    {
        var key = Public(ECDsa.Create(), job.PublicKey);
        return (message, output) => Verified(key.VerifyData(message, job.Signature, HashName, Der), output);
    }

    ECDiffieHellmanPublicKey Peer() => Own(Public(ECDiffieHellman.Create(), job.PeerKey).PublicKey);

    Call Derive()
    {
        var (key, peer) = (Private(ECDiffieHellman.Create()), Peer());
        return (_, output) => Copy(key.DeriveRawSecretAgreement(peer), output);
    }

    Call Exchange()
    {
        var (curve, peer) = (Curve, Peer());
        return (_, output) =>
        {
            var key = Fresh(ECDiffieHellman.Create(curve));
            Extras = reply => reply.With("public_key", key.ExportSubjectPublicKeyInfo());
            return Copy(key.DeriveRawSecretAgreement(peer), output);
        };
    }

    Call Hybrid()
    {
        var (key, peer, aes) = (Private(ECDiffieHellman.Create()), Peer(), Own(Aes.Create()));
        return (message, output) =>
        {
            aes.Key = key.DeriveKeyFromHash(peer, HashAlgorithmName.SHA256)[..16];
            return job.Operation == "encrypt" ? aes.EncryptCbc(message, job.Iv, output) : aes.DecryptCbc(message, job.Iv, output);
        };
    }
}
